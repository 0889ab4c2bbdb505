package io.unionread.sql.internal.duckdb;

import static io.unionread.sql.internal.duckdb.TextInJava.add;
import static io.unionread.sql.internal.duckdb.TextInJava.quoted;
import static io.unionread.sql.internal.duckdb.TextInJava.text;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** The digests, ciphers and codecs that DuckDB lacks. Bytes come and go as Base64. */
final class BytesInJava {
    private static final int MURMUR_32_SEED = 104729;
    private static final int UUID_BYTES = 16;

    /** No zlib stream holds more than this many bytes in each of its own. */
    private static final long MAX_INFLATION = 1032;

    /** Hashes one value, with the hash of the values before it as the seed. */
    private interface SeededHash {
        long of(byte[] bytes, long seed);
    }

    private BytesInJava() {}

    static void register(Connection duckDb) throws SQLException {
        add(duckDb, "crc32", "lt", a -> Hashing.crc32().hashBytes(bytes(a[0])).padToLong());
        add(duckDb, "sha2", "ttl", a -> sha2(bytes(a[0]), (long) a[1]));
        add(duckDb, "sm3", "tt", a -> HexFormat.of().formatHex(Sm3.digest(bytes(a[0]))));
        addChained(
                duckDb,
                "murmur_hash3_32",
                MURMUR_32_SEED,
                (bytes, seed) ->
                        Hashing.murmur3_32_fixed((int) seed).hashBytes(bytes).asInt());
        addChained(duckDb, "murmur_hash3_64", 0, Murmur3::hash64);
        addChained(duckDb, "murmur_hash3_64_v2", 0, (bytes, seed) -> Murmur3.hash128(bytes, seed, seed)[0]);
        addChained(duckDb, "xxhash_32", 0, (bytes, seed) -> XxHash.hash32(bytes, (int) seed));
        addChained(duckDb, "xxhash_64", 0, XxHash::hash64);
        add(duckDb, "murmur_hash3_128", "tt", a -> new BigInteger(murmur128(a[0])).toString());
        add(duckDb, "murmur_hash3_u128", "tt", a -> new BigInteger(1, murmur128(a[0])).toString());
        add(
                duckDb,
                "uuid_number",
                "tt",
                a -> new BigInteger(reversed(HexFormat.of().parseHex(text(a[0])))).toString());
        add(duckDb, "uuid_digits", "tt", a -> uuidDigits(new BigInteger(text(a[0]))));
        // The second argument is a random number, so that DuckDB calls it for each row.
        add(duckDb, "random_digits", "tld", a -> randomDigits((long) a[0]));
        add(duckDb, "deflated", "tt", a -> base64(deflated(bytes(a[0]))));
        add(duckDb, "inflated_size", "lt", a -> inflatedSize(bytes(a[0])));
        add(duckDb, "inflated", "ttl", a -> inflated(bytes(a[0]), (long) a[1]));
        add(duckDb, "gbk_bytes", "tt", a -> base64(gbk(text(a[0]))));
        for (String cipher : List.of("aes", "sm4")) {
            addCipher(duckDb, cipher + "_encrypted", cipher, true);
            addCipher(duckDb, cipher + "_decrypted", cipher, false);
        }
    }

    /** The values that the macro {@code packed} has joined. */
    static List<byte[]> unpacked(Object argument) {
        return Splitter.on(',')
                .splitToStream(text(argument))
                .map(BytesInJava::bytes)
                .toList();
    }

    private static byte[] bytes(Object argument) {
        return Base64.getDecoder().decode(text(argument));
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static void addChained(Connection duckDb, String name, long first, SeededHash hash) throws SQLException {
        add(duckDb, name, "lt", a -> {
            long seed = first;
            for (byte[] part : unpacked(a[0])) {
                seed = hash.of(part, seed);
            }
            return seed;
        });
    }

    private static void addCipher(Connection duckDb, String name, String cipher, boolean encrypts) throws SQLException {
        add(duckDb, name, "ttt", a -> {
            byte[] result = Ciphers.apply(cipher, text(a[1]), encrypts, unpacked(a[0]));
            return result == null ? null : base64(result);
        });
    }

    private static byte[] gbk(String text) {
        Charset gbk = Charset.forName("GBK");
        if (!gbk.newEncoder().canEncode(text)) {
            throw new IllegalArgumentException(
                    quoted(text) + " has a character that GBK lacks. Remove it with regexp_replace first.");
        }
        return text.getBytes(gbk);
    }

    private static byte[] murmur128(Object parts) {
        long[] hash = {0, 0};
        for (byte[] part : unpacked(parts)) {
            hash = Murmur3.hash128(part, hash[0], hash[1]);
        }
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(hash[1])
                .putLong(hash[0])
                .array();
    }

    private static String sha2(byte[] bytes, long bits) {
        if (bits != 224 && bits != 256 && bits != 384 && bits != 512) {
            throw new IllegalArgumentException("sha2 has no digest of " + bits + " bits. Use 224, 256, 384 or 512.");
        }
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-" + bits).digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Doris takes a UUID's bytes as a little-endian number. */
    private static String uuidDigits(BigInteger number) {
        byte[] bytes = new byte[UUID_BYTES];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = number.shiftRight(Byte.SIZE * i).byteValue();
        }
        return HexFormat.of().formatHex(bytes);
    }

    private static byte[] reversed(byte[] bytes) {
        Bytes.reverse(bytes);
        return bytes;
    }

    private static String randomDigits(long count) {
        if (count < 0) {
            throw new IllegalArgumentException("random_bytes cannot give " + count + " bytes. Ask for 0 or more.");
        }
        byte[] bytes = new byte[(int) count];
        new SecureRandom().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** The length in four bytes and then a zlib stream, as in MySQL. */
    private static byte[] deflated(byte[] bytes) {
        if (bytes.length == 0) {
            return bytes;
        }
        try (InputStream stream = new DeflaterInputStream(new ByteArrayInputStream(bytes))) {
            return Bytes.concat(reversed(Ints.toByteArray(bytes.length)), stream.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static @Nullable Long inflatedSize(byte[] bytes) {
        if (bytes.length == 0) {
            return 0L;
        }
        long size = bytes.length < Integer.BYTES
                ? 0
                : ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt();
        return size > 0 && size <= MAX_INFLATION * bytes.length ? size : null;
    }

    private static @Nullable String inflated(byte[] bytes, long size) {
        if (size == 0) {
            return "";
        }
        try (InputStream stream =
                new InflaterInputStream(new ByteArrayInputStream(bytes, Integer.BYTES, bytes.length - Integer.BYTES))) {
            byte[] plain = stream.readNBytes((int) size);
            return plain.length == size && stream.read() < 0 ? base64(plain) : null;
        } catch (IOException e) {
            return null;
        }
    }
}
