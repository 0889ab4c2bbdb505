package io.unionread.sql.internal.duckdb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Bytes;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** AES and SM4, with the keys, initial vectors and modes that Doris gives them. */
public final class Ciphers {
    static final int BLOCK = 16;

    private static final int GCM_VECTOR = 12;
    private static final String DEFAULT_VECTOR = "DORISDORISDORIS_";

    /** @param names its groups are the bits of the key and the chaining */
    private record Modes(Pattern names, String remedy) {}

    private static final Map<String, Modes> MODES = Map.of(
            "aes",
            new Modes(
                    Pattern.compile("AES_(128|192|256)_(ECB|CBC|CFB|CFB1|CFB8|CFB128|OFB|CTR|GCM)"),
                    "Use AES_128_, AES_192_ or AES_256_ with ECB, CBC, CFB, CFB1, CFB8, CFB128, OFB, CTR or GCM."),
            "sm4",
            new Modes(
                    Pattern.compile("SM4_(128)_(ECB|CBC|CFB128|OFB|CTR)"),
                    "Use SM4_128_ with ECB, CBC, CFB128, OFB or CTR."));

    private Ciphers() {}

    /** Whether either cipher has a mode of this name, in upper case. */
    public static boolean isMode(String name) {
        return MODES.values().stream()
                .anyMatch(modes -> modes.names().matcher(name).matches());
    }

    /**
     * @param cipher aes or sm4
     * @param mode empty for ECB with a key of 128 bits
     * @param values the data and the key; then perhaps the start of the initial vector, and GCM's additional data
     * @return null for data that this key and mode have not encrypted
     */
    static byte @Nullable [] apply(String cipher, String mode, boolean encrypts, List<byte[]> values) {
        Modes modes = Objects.requireNonNull(MODES.get(cipher));
        Matcher parts = modes.names().matcher((mode.isEmpty() ? cipher + "_128_ECB" : mode).toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "The encryption mode " + TextInJava.quoted(mode) + " is not supported. " + modes.remedy());
        }
        String chaining = parts.group(2);
        if (values.size() > 3 && !chaining.equals("GCM")) {
            throw new IllegalArgumentException("Only GCM takes additional data. Leave out the fifth argument.");
        }
        byte[] data = values.get(0);
        byte[] key = new byte[Integer.parseInt(parts.group(1)) / Byte.SIZE];
        for (int i = 0; i < values.get(1).length; i++) {
            key[i % key.length] ^= values.get(1)[i];
        }
        byte[] vector = DEFAULT_VECTOR.getBytes(US_ASCII);
        if (values.size() > 2) {
            System.arraycopy(values.get(2), 0, vector, 0, Math.min(values.get(2).length, vector.length));
        }
        if (isPadded(chaining) && !encrypts && (data.length == 0 || data.length % BLOCK != 0)) {
            return null;
        } else if (cipher.equals("sm4")) {
            return new Sm4(key).apply(chaining, encrypts, vector, data);
        }
        try {
            SecretKeySpec secret = new SecretKeySpec(key, "AES");
            return switch (chaining) {
                case "GCM" -> gcm(secret, encrypts, vector, data, values.size() > 3 ? values.get(3) : new byte[0]);
                case "CFB1" -> bitFeedback(secret, encrypts, vector, data);
                default -> aes(chaining, secret, encrypts, vector).doFinal(data);
            };
        } catch (BadPaddingException | IllegalBlockSizeException e) {
            return null;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static boolean isPadded(String chaining) {
        return chaining.equals("ECB") || chaining.equals("CBC");
    }

    private static Cipher aes(String chaining, SecretKeySpec key, boolean encrypts, byte[] vector)
            throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/" + chaining + (isPadded(chaining) ? "/PKCS5Padding" : "/NoPadding"));
        cipher.init(
                encrypts ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE,
                key,
                switch (chaining) {
                    case "ECB" -> null;
                    case "GCM" -> new GCMParameterSpec(BLOCK * Byte.SIZE, vector, 0, GCM_VECTOR);
                    default -> new IvParameterSpec(vector);
                });
        return cipher;
    }

    /** The encrypted form starts with the vector and ends with the tag. */
    private static byte @Nullable [] gcm(
            SecretKeySpec key, boolean encrypts, byte[] vector, byte[] data, byte[] additional)
            throws GeneralSecurityException {
        if (!encrypts && data.length < GCM_VECTOR + BLOCK) {
            return null;
        }
        Cipher cipher = aes("GCM", key, encrypts, encrypts ? vector : data);
        cipher.updateAAD(additional);
        return encrypts
                ? Bytes.concat(Arrays.copyOf(vector, GCM_VECTOR), cipher.doFinal(data))
                : cipher.doFinal(data, GCM_VECTOR, data.length - GCM_VECTOR);
    }

    /** CFB one bit at a time, which the JDK lacks. Each encrypted bit is shifted into the register. */
    private static byte[] bitFeedback(SecretKeySpec key, boolean encrypts, byte[] register, byte[] data)
            throws GeneralSecurityException {
        Cipher blocks = aes("ECB", key, true, register);
        byte[] result = new byte[data.length];
        for (int at = 0; at < data.length; at++) {
            for (int shift = Byte.SIZE - 1; shift >= 0; shift--) {
                int in = (data[at] >> shift) & 1;
                int out = in ^ ((blocks.update(register)[0] >> 7) & 1);
                result[at] = (byte) (result[at] | (out << shift));
                int carry = encrypts ? out : in;
                for (int i = BLOCK - 1; i >= 0; i--) {
                    int shifted = (Byte.toUnsignedInt(register[i]) << 1) | carry;
                    register[i] = (byte) shifted;
                    carry = shifted >> Byte.SIZE;
                }
            }
        }
        return result;
    }
}
