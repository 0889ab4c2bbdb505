package io.unionread.sql.internal.duckdb;

import static io.unionread.sql.internal.duckdb.TextInJava.add;
import static io.unionread.sql.internal.duckdb.TextInJava.quoted;
import static io.unionread.sql.internal.duckdb.TextInJava.text;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes IP addresses as text. An address comes and goes as its hexadecimal digits, 8 or 32 of them. */
final class IpAddresses {
    private static final int GROUPS = 8;
    private static final int GROUP_DIGITS = 4;
    private static final Pattern V4 = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})\\.(\\d{1,4})\\.(\\d{1,4})");
    private static final Pattern GROUP = Pattern.compile("\\p{XDigit}{1,4}");

    private IpAddresses() {}

    static void register(Connection duckDb) throws SQLException {
        add(duckDb, "ipv4_digits", "tt", a -> readV4(text(a[0])));
        add(duckDb, "ipv6_digits", "tt", a -> readV6(text(a[0])));
        add(duckDb, "ipv6_text", "tt", a -> writeV6(text(a[0])));
        add(duckDb, "ip_within", "ltt", a -> isWithin(text(a[0]), text(a[1])) ? 1L : 0L);
        DuckDb.run(
                duckDb,
                "CREATE MACRO ip_bytes(s) AS"
                        + " unhex(coalesce('00000000000000000000ffff' || ipv4_digits(s), ipv6_digits(s)))");
    }

    private static @Nullable String readV4(String text) {
        Matcher parts = V4.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        int address = 0;
        for (int i = 1; i <= parts.groupCount(); i++) {
            int part = Integer.parseInt(parts.group(i));
            if (part > 255) {
                return null;
            }
            address = (address << Byte.SIZE) | part;
        }
        return HexFormat.of().toHexDigits(address);
    }

    private static @Nullable String readV6(String text) {
        int gap = text.indexOf("::");
        String head = gap < 0 ? "" : readGroups(text.substring(0, gap), false);
        String tail = readGroups(gap < 0 ? text : text.substring(gap + 2), true);
        if (head == null || tail == null) {
            return null;
        }
        int missing = GROUPS * GROUP_DIGITS - head.length() - tail.length();
        return (gap < 0 ? missing == 0 : missing > 0) ? head + "0".repeat(missing) + tail : null;
    }

    /** @param last whether they end the address, so that an IPv4 address may stand for the last two */
    private static @Nullable String readGroups(String text, boolean last) {
        List<String> groups =
                text.isEmpty() ? List.of() : Splitter.on(':').limit(GROUPS).splitToList(text);
        StringBuilder digits = new StringBuilder();
        for (int i = 0; i < groups.size(); i++) {
            String group = groups.get(i);
            String embedded = last && i == groups.size() - 1 ? readV4(group) : null;
            if (embedded == null && !GROUP.matcher(group).matches()) {
                return null;
            }
            digits.append(embedded == null ? Strings.padStart(group, GROUP_DIGITS, '0') : embedded);
        }
        return digits.toString();
    }

    /** The first of the longest runs of zeros, if it has two groups or more, becomes two colons. */
    private static String writeV6(String digits) {
        List<String> groups = new ArrayList<>();
        int gapEnd = 0;
        int gap = 0;
        int zeros = 0;
        for (String group : Splitter.fixedLength(GROUP_DIGITS).split(digits)) {
            int value = HexFormat.fromHexDigits(group);
            groups.add(Integer.toHexString(value));
            zeros = value == 0 ? zeros + 1 : 0;
            if (zeros > Math.max(gap, 1)) {
                gap = zeros;
                gapEnd = groups.size();
            }
        }
        if (gap == 0) {
            return String.join(":", groups);
        } else if (gap == gapEnd && (gap == 6 || (gap == 5 && groups.get(5).equals("ffff")))) {
            int v4 = HexFormat.fromHexDigits(digits, 6 * GROUP_DIGITS, digits.length());
            return (gap == 6 ? "::" : "::ffff:")
                    + Ints.join(".", v4 >>> 24, (v4 >> 16) & 255, (v4 >> 8) & 255, v4 & 255);
        }
        return String.join(":", groups.subList(0, gapEnd - gap)) + "::"
                + String.join(":", groups.subList(gapEnd, GROUPS));
    }

    private static boolean isWithin(String address, String range) {
        int slash = range.indexOf('/');
        Integer prefix = slash < 0 ? null : Ints.tryParse(range.substring(slash + 1));
        String network = read(slash < 0 ? range : range.substring(0, slash));
        int bits = network.length() * 4;
        if (prefix == null || prefix < 0 || prefix > bits) {
            throw new IllegalArgumentException(
                    quoted(range) + " is not a range of addresses. Write it as '10.0.0.0/8' or '2001:db8::/32'.");
        }
        String digits = read(address);
        return digits.length() == network.length()
                && new BigInteger(digits, 16).xor(new BigInteger(network, 16)).bitLength() <= bits - prefix;
    }

    private static String read(String address) {
        String digits = address.contains(":") ? readV6(address) : readV4(address);
        if (digits == null) {
            throw new IllegalArgumentException(
                    quoted(address) + " is not an IP address. Filter it out with is_ipv4 or is_ipv6.");
        }
        return digits;
    }
}
