package io.unionread.planner.spi;

/** There is no telling how a table got from an earlier state to its present one. The message is a clause that says why. */
public final class ChangesUnknown extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ChangesUnknown(String reason) {
        super(reason, null, false, false);
    }
}
