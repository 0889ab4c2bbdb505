package io.unionread.sql.internal.plan;

import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Hands out the ids of one plan. */
public final class SymbolAllocator {
    private int next;

    public int newId() {
        return next++;
    }

    public Symbol newSymbol(String name, SqlType type) {
        return new Symbol(newId(), name, type);
    }

    /** The same rows under new symbols, so that a reference to them can keep the old ones. */
    public Relation renumbered(Relation rows) {
        Map<Symbol, Expression> columns = new LinkedHashMap<>();
        rows.outputs().forEach(column -> columns.put(newSymbol(column.name(), column.type()), column));
        return new Relation.Project(rows, columns);
    }

    public List<Symbol> newSymbols(List<SqlColumn> columns) {
        return columns.stream()
                .map(column -> newSymbol(column.name(), column.type()))
                .toList();
    }

    /** All columns of a table, under new symbols. */
    public Scan scan(Table table) {
        return scan(table, newSymbols(table.columns()));
    }

    /** The first columns of a table, under these symbols. */
    public Scan scan(Table table, List<Symbol> symbols) {
        Map<Symbol, Integer> columns = new LinkedHashMap<>();
        symbols.forEach(column -> columns.put(column, columns.size()));
        return new Scan(newId(), table, columns, List.of(), Scan.Use.OTHER, Scan.ALL_ROWS);
    }
}
