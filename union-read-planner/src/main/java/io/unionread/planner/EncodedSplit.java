package io.unionread.planner;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Base64;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A lake format's own description of a split. It is text to its readers, but a plan may hold it as bytes. */
public final class EncodedSplit {
    private final Supplier<String> text;
    private int hash;

    private EncodedSplit(Supplier<String> text) {
        this.text = text;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static EncodedSplit of(String text) {
        return new EncodedSplit(() -> text);
    }

    /** The Base64 of these bytes, which must not change. */
    public static EncodedSplit base64(byte[] bytes) {
        return new EncodedSplit(() -> Base64.getEncoder().encodeToString(bytes));
    }

    @JsonValue
    @Override
    public String toString() {
        return text.get();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof EncodedSplit split && toString().equals(split.toString()));
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            hash = toString().hashCode();
        }
        return hash;
    }
}
