package io.unionread.sql.internal.function;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What functions such as {@code now()} and {@code user()} tell of the session. */
public interface SessionFacts {
    /**
     * The value of {@code @@name}, given in lower case and without {@code session.}, but with {@code global.}. Throws
     * if there is no such variable.
     */
    @Nullable
    Object systemVariable(String name);

    String catalog();

    @Nullable
    String database();

    /** The user as {@code user()} prints it. */
    String user();

    long connectionId();

    /** The start of the statement. It must not change between calls. */
    Instant now();

    ZoneId zone();

    /** The language of the names of days and months. */
    Locale timeNames();

    /** The mode of a cipher whose call names none. Empty for the cipher's own default. */
    String encryptionMode();

    /** Whether a pattern that is no constant may have what RE2 lacks. */
    boolean extendedPatterns();
}
