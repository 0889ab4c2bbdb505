package io.unionread.sql.internal.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.Base64;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Regular expressions with look-around or back-references, which RE2 lacks and Doris gives to Boost. */
final class ExtendedPatterns {
    /** Backtracking can take exponential time, and a cancel does not reach it. */
    private static final int MAX_READS = 100_000_000;

    /** A text gets so many, and 16 for each pair of its characters. */
    private static final int LEAST_READS = 1_000_000;

    /** Quoted text, an escape, or a class of characters, whose groups are its start and its members. */
    private static final Pattern PART = Pattern.compile(
            "\\\\Q.*?(?:\\\\E|\\z)|\\\\.|(\\[\\^?)(]?(?:\\[:\\^?\\w++:]|\\\\.|[^]])*+)", Pattern.DOTALL);

    /** An escape, a named class, or a character that only Java gives a meaning inside a class. */
    private static final Pattern MEMBER = Pattern.compile("\\\\.|\\[:(\\^?)(\\w)(\\w*+):]|[\\[\\]&]", Pattern.DOTALL);

    private static final Map<String, String> ODD_CLASSES =
            Map.of("[:xdigit:]", "\\p{XDigit}", "[:ascii:]", "\\p{ASCII}", "[:word:]", "\\w");

    private static final Cache<String, Pattern> COMPILED = CacheBuilder.newBuilder()
            .maximumWeight(1 << 18)
            .<String, Pattern>weigher((text, pattern) -> text.length())
            .build();

    private ExtendedPatterns() {}

    /** Of the first match. Null if there is none, or no such group. */
    static @Nullable String group(String text, String pattern, long group) {
        return search(
                text,
                pattern,
                match -> group >= 0 && group <= match.groupCount() && match.find()
                        ? Strings.nullToEmpty(match.group((int) group))
                        : null);
    }

    /** The first group of each match, as a comma and its Base64. */
    static @Nullable String groups(String text, String pattern) {
        return search(text, pattern, match -> {
            StringBuilder packed = new StringBuilder();
            while (match.groupCount() > 0 && match.find()) {
                String group = match.group(1);
                if (group != null) {
                    packed.append(',').append(Base64.getEncoder().encodeToString(group.getBytes(UTF_8)));
                }
            }
            return packed.toString();
        });
    }

    private static @Nullable String search(String text, String pattern, Function<Matcher, @Nullable String> body) {
        try {
            Pattern compiled = COMPILED.asMap().computeIfAbsent(pattern, ExtendedPatterns::compile);
            return body.apply(compiled.matcher(new MeteredText(text)));
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    TextInJava.quoted(pattern) + " is not a valid pattern: " + e.getDescription(), e);
        } catch (StackOverflowError e) {
            throw tooHard();
        }
    }

    /** As in Boost, {@code ^} and {@code $} also match at line breaks. */
    private static Pattern compile(String pattern) {
        String inJava = PART.matcher(pattern)
                .replaceAll(part -> Matcher.quoteReplacement(
                        part.group(1) == null
                                ? part.group()
                                : part.group(1)
                                        + MEMBER.matcher(part.group(2))
                                                .replaceAll(member -> Matcher.quoteReplacement(member(member)))));
        return Pattern.compile(inJava, Pattern.DOTALL | Pattern.MULTILINE);
    }

    private static String member(MatchResult member) {
        if (member.group(1) == null) {
            return member.group().length() == 1 ? "\\" + member.group() : member.group();
        }
        String named = "\\p{" + Ascii.toUpperCase(member.group(2)) + member.group(3) + "}";
        return "[" + member.group(1) + ODD_CLASSES.getOrDefault(member.group().replace("^", ""), named) + "]";
    }

    private static IllegalArgumentException tooHard() {
        return new IllegalArgumentException(
                "The pattern needs too much backtracking for this text. Write it without look-around and back-references.");
    }

    /** Text that counts how often the matcher reads it. */
    private static final class MeteredText implements CharSequence {
        private final String text;
        private long readsLeft;

        MeteredText(String text) {
            this.text = text;
            this.readsLeft = (long) Math.min(MAX_READS, LEAST_READS + 16 * Math.pow(text.length(), 2));
        }

        @Override
        public char charAt(int index) {
            if (--readsLeft < 0) {
                throw tooHard();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
