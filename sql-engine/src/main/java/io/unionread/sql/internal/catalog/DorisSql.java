package io.unionread.sql.internal.catalog;

import static java.util.Objects.requireNonNull;

import io.unionread.sql.internal.catalog.TableInfo.ColumnInfo;
import io.unionread.sql.internal.indexes.IndexDefinition;
import io.unionread.sql.internal.syntax.Lexer;
import io.unionread.sql.internal.syntax.Token;
import io.unionread.sql.internal.tables.StoredTable;
import io.unionread.sql.internal.tables.ViewOptions;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes the statements that SHOW CREATE prints. Names and strings are quoted so that they read back the same. */
public final class DorisSql {
    private DorisSql() {}

    public static String name(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    public static String string(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    static String unquoted(String constant) {
        Token first = Lexer.tokens(constant).get(0);
        return first.kind() == Token.Kind.STRING ? first.text() : constant;
    }

    /** @param properties with their secrets masked already */
    public static String createCatalog(String name, String comment, Map<String, String> properties) {
        return "CREATE CATALOG " + name(name) + comment(" ", comment) + " PROPERTIES (\n"
                + properties.entrySet().stream()
                        .map(property -> string(property.getKey()) + " = " + string(property.getValue()))
                        .collect(Collectors.joining(",\n"))
                + "\n);";
    }

    public static String properties(Map<String, String> properties) {
        return properties.entrySet().stream()
                .map(property -> string(property.getKey()) + " = " + string(property.getValue()))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    /** @param indexes those that are never built are left out, since tools stumble over the clause */
    public static String create(TableInfo table, List<IndexDefinition> indexes) {
        String name = name(table.name().table());
        if (table.viewSql() != null) {
            List<String> columns =
                    table.columns().stream().map(ColumnInfo::name).toList();
            // Without a semicolon, which would end the comment that mariadb-dump puts around it.
            return "CREATE VIEW " + name + " " + names(columns) + comment(" ", table.comment()) + " AS "
                    + table.viewSql();
        }
        return "CREATE TABLE " + name + " (\n"
                + table.columns().stream().map(DorisSql::column).collect(Collectors.joining(",\n"))
                + (table.uniqueKey().isEmpty() ? "" : ",\n  PRIMARY KEY " + names(table.uniqueKey()))
                + indexes.stream()
                        .filter(index -> table.columns().stream()
                                .anyMatch(column -> column.name().equals(index.column()) && index.suits(column.type())))
                        .map(index -> ",\n  " + index(index))
                        .collect(Collectors.joining())
                + "\n) ENGINE=" + table.engine() + keyModel(table) + comment("\n", table.comment())
                + (table.partitionKey().isEmpty()
                        ? ""
                        : "\nAUTO PARTITION BY LIST " + names(table.partitionKey()) + " ()")
                + ";";
    }

    public static String createMaterializedView(StoredTable view, ZoneId zone) {
        ViewOptions options = view.materialized().options();
        StoredTable.View query = requireNonNull(view.view());
        return "CREATE MATERIALIZED VIEW " + name(view.name().table())
                + (query.columnNames().isEmpty() ? "" : " " + names(query.columnNames())) + "\n"
                + refreshClauses(options, zone) + comment("\n", view.comment())
                + (options.layout().isEmpty() ? "" : "\n" + options.layout())
                + (options.properties().isEmpty() ? "" : "\nPROPERTIES " + properties(options.properties())) + "\nAS "
                + query.sql() + ";";
    }

    public static String refreshClauses(ViewOptions options, ZoneId zone) {
        return "BUILD %s REFRESH %s ON %s"
                .formatted(
                        options.deferred() ? "DEFERRED" : "IMMEDIATE",
                        options.method().words(),
                        trigger(options.trigger(), zone));
    }

    /** What follows ON. */
    public static String trigger(ViewOptions.Trigger trigger, ZoneId zone) {
        Long starts = trigger.startsMillis();
        return trigger.cause()
                + (trigger.unit().isEmpty() ? "" : " EVERY " + trigger.every() + " " + trigger.unit())
                + (starts == null
                        ? ""
                        : " STARTS "
                                + string(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
                                        .format(Instant.ofEpochMilli(starts).atZone(zone))));
    }

    private static String keyModel(TableInfo table) {
        if (!table.engine().equals(InternalCatalog.ENGINE)) {
            return "";
        }
        if (!table.uniqueKey().isEmpty()) {
            return "\nUNIQUE KEY" + names(table.uniqueKey());
        }
        List<String> key = table.duplicateKey();
        return key.isEmpty() ? "" : "\nDUPLICATE KEY" + names(key);
    }

    private static String column(ColumnInfo column) {
        return "  " + name(column.name()) + " " + column.type().declaration()
                + (column.nullable() ? " NULL" : " NOT NULL")
                + (column.defaultValue() == null ? "" : " DEFAULT " + column.defaultValue())
                + comment(" ", column.comment());
    }

    private static String index(IndexDefinition index) {
        return "INDEX " + name(index.name()) + " " + names(List.of(index.column())) + " USING " + index.type()
                + (index.properties().isEmpty() ? "" : " PROPERTIES" + properties(index.properties()))
                + comment(" ", index.comment());
    }

    private static String names(List<String> names) {
        return names.stream().map(DorisSql::name).collect(Collectors.joining(", ", "(", ")"));
    }

    private static String comment(String separator, String comment) {
        return comment.isEmpty() ? "" : separator + "COMMENT " + string(comment);
    }
}
