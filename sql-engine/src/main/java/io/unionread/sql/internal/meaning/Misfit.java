package io.unionread.sql.internal.meaning;

/** Stored rows cannot answer a query. The message is a clause that says why. */
public final class Misfit extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Misfit(String reason) {
        super(reason, null, false, false);
    }
}
