package io.unionread.trino.local;

import static io.unionread.sandbox.SandboxTable.row;

import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A primary-key table with updates and deletes in its lake and in its tail, and a map that gets the same writes. */
final class ModelledTable {
    private static final int KEYS = 12_000;

    private final SandboxTable table;
    private final Map<Integer, String> model = new HashMap<>();

    ModelledTable(TestDatabase db, String name) {
        table = db.table(name, "id INT, v STRING").primaryKey("id").buckets(12).create();
        upsertEvery(1, "first");
        table.tier();
        upsertEvery(3, "second");
        deleteEvery(5);
        table.tier();
        upsertEvery(7, "tail");
        deleteEvery(11);
    }

    void upsertEvery(int step, String value) {
        table.upsertAll(keys(step).mapToObj(id -> row(id, value + id)));
        keys(step).forEach(id -> model.put(id, value + id));
    }

    void deleteEvery(int step) {
        table.deleteAll(keys(step).mapToObj(id -> row(id)));
        keys(step).forEach(model::remove);
    }

    private static IntStream keys(int step) {
        return IntStream.iterate(0, id -> id < KEYS, id -> id + step);
    }

    String selectFrom(String catalog) {
        return "SELECT id, v FROM " + catalog + "." + table;
    }

    /** In the order of their texts. */
    List<String> rows() {
        return model.entrySet().stream()
                .map(row -> row.getKey() + " " + row.getValue())
                .sorted()
                .toList();
    }
}
