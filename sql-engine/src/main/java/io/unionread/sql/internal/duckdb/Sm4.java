package io.unionread.sql.internal.duckdb;

import static io.unionread.sql.internal.duckdb.Ciphers.BLOCK;
import static java.lang.Integer.rotateLeft;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The block cipher of the Chinese standard GB/T 32907, which the JDK lacks. */
final class Sm4 {
    private static final int ROUNDS = 32;
    private static final int FIELD_POLYNOMIAL = 0x1F5;
    private static final int[] KEY_MASKS = {0xa3b1bac6, 0x56aa3350, 0x677d9197, 0xb27022dc};
    private static final int[] SUBSTITUTES = substitutes();

    private final int[] roundKeys = new int[ROUNDS];

    Sm4(byte[] key) {
        ByteBuffer in = ByteBuffer.wrap(key);
        int[] words = new int[KEY_MASKS.length];
        for (int i = 0; i < words.length; i++) {
            words[i] = in.getInt() ^ KEY_MASKS[i];
        }
        for (int round = 0; round < ROUNDS; round++) {
            int constant = 0;
            for (int i = 0; i < Integer.BYTES; i++) {
                constant = (constant << Byte.SIZE) | (((4 * round + i) * 7) & 0xFF);
            }
            int mixed = substituted(words, round, constant);
            words[round % 4] ^= mixed ^ rotateLeft(mixed, 13) ^ rotateLeft(mixed, 23);
            roundKeys[round] = words[round % 4];
        }
    }

    /**
     * @param chaining ECB or CBC, which pad as in PKCS #7 and decrypt only whole blocks; or CFB128, OFB or CTR
     * @return null if the padding is wrong
     */
    byte @Nullable [] apply(String chaining, boolean encrypts, byte[] vector, byte[] data) {
        if (!Ciphers.isPadded(chaining)) {
            return streamed(chaining, encrypts, vector, data);
        }
        byte[] result = Arrays.copyOf(data, encrypts ? data.length / BLOCK * BLOCK + BLOCK : data.length);
        Arrays.fill(result, data.length, result.length, (byte) (result.length - data.length));
        boolean chained = chaining.equals("CBC");
        byte[] previous = chained ? vector : new byte[BLOCK];
        for (int at = 0; at < result.length; at += BLOCK) {
            byte[] in = Arrays.copyOfRange(result, at, at + BLOCK);
            byte[] out = encrypts ? block(xor(in, previous), true) : xor(block(in, false), previous);
            System.arraycopy(out, 0, result, at, BLOCK);
            if (chained) {
                previous = encrypts ? out : in;
            }
        }
        return encrypts ? result : unpadded(result);
    }

    private byte[] streamed(String chaining, boolean encrypts, byte[] vector, byte[] data) {
        byte[] result = new byte[data.length];
        byte[] register = vector;
        for (int at = 0; at < data.length; at += BLOCK) {
            byte[] mask = block(register, true);
            byte[] in = Arrays.copyOfRange(data, at, at + BLOCK);
            byte[] out = xor(in, mask);
            System.arraycopy(out, 0, result, at, Math.min(BLOCK, data.length - at));
            register = switch (chaining) {
                case "OFB" -> mask;
                case "CTR" -> incremented(register);
                default -> encrypts ? out : in;
            };
        }
        return result;
    }

    private byte[] block(byte[] bytes, boolean encrypts) {
        int[] words = new int[4];
        ByteBuffer.wrap(bytes).asIntBuffer().get(words);
        for (int round = 0; round < ROUNDS; round++) {
            int mixed = substituted(words, round, roundKeys[encrypts ? round : ROUNDS - 1 - round]);
            words[round % 4] ^= mixed
                    ^ rotateLeft(mixed, 2)
                    ^ rotateLeft(mixed, 10)
                    ^ rotateLeft(mixed, 18)
                    ^ rotateLeft(mixed, 24);
        }
        return ByteBuffer.allocate(BLOCK)
                .putInt(words[3])
                .putInt(words[2])
                .putInt(words[1])
                .putInt(words[0])
                .array();
    }

    /** Of the key and the three words that the round leaves alone. */
    private static int substituted(int[] words, int round, int key) {
        int word = words[(round + 1) % 4] ^ words[(round + 2) % 4] ^ words[(round + 3) % 4] ^ key;
        int result = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            result |= SUBSTITUTES[(word >>> shift) & 0xFF] << shift;
        }
        return result;
    }

    /** The standard's table is an inversion in a field of 256 elements, between two affine maps. */
    private static int[] substitutes() {
        int[] powers = new int[255];
        powers[0] = 1;
        for (int i = 1; i < powers.length; i++) {
            powers[i] = (powers[i - 1] << 1) ^ ((powers[i - 1] >> 7) * FIELD_POLYNOMIAL);
        }
        int[] inverses = new int[256];
        for (int i = 0; i < powers.length; i++) {
            inverses[powers[i]] = powers[(powers.length - i) % powers.length];
        }
        int[] table = new int[256];
        Arrays.setAll(table, i -> affine(inverses[affine(i)]));
        return table;
    }

    private static int affine(int bits) {
        int spread = bits ^ (bits << 1) ^ (bits << 3) ^ (bits << 6) ^ (bits << 7);
        return (spread ^ (spread >> Byte.SIZE) ^ 0xD3) & 0xFF;
    }

    private static byte[] xor(byte[] a, byte[] b) {
        byte[] result = new byte[BLOCK];
        for (int i = 0; i < BLOCK; i++) {
            result[i] = (byte) (a[i] ^ b[i]);
        }
        return result;
    }

    private static byte[] incremented(byte[] counter) {
        ByteBuffer halves = ByteBuffer.wrap(counter);
        long low = halves.getLong(Long.BYTES) + 1;
        return ByteBuffer.allocate(BLOCK)
                .putLong(halves.getLong(0) + (low == 0 ? 1 : 0))
                .putLong(low)
                .array();
    }

    private static byte @Nullable [] unpadded(byte[] bytes) {
        int count = bytes[bytes.length - 1];
        boolean valid = count >= 1 && count <= BLOCK;
        for (int i = 1; valid && i <= count; i++) {
            valid = bytes[bytes.length - i] == count;
        }
        return valid ? Arrays.copyOf(bytes, bytes.length - count) : null;
    }
}
