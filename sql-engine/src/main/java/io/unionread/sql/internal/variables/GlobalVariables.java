package io.unionread.sql.internal.variables;

import io.unionread.sql.internal.home.JsonFile;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/** What SET GLOBAL saves in the home folder: the values that new sessions start with. */
public final class GlobalVariables {
    private final JsonFile<Variables> file;

    public GlobalVariables(Path home) {
        file = new JsonFile<>(home.resolve("variables.json"), Variables.class, Variables.DEFAULTS);
    }

    public Variables read() {
        return file.read();
    }

    public void update(UnaryOperator<Variables> change) {
        file.update(change);
    }
}
