package io.unionread.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.ErrorKind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** LOAD DATA. Each file is loaded as it is, and with so many plain rows first that DuckDB reads it. */
class LoadTest {
    private static final String HEADER = "id,name,price,day\n";
    private static final String ROWS =
            "1,\"Li, \"\"Na\"\"\",1234.5,2026-03-14\n2,\"two\nlines\",-0.25,2026-01-02\n3,,,\n";
    private static final List<String> LOADED =
            List.of("1|Li, \"Na\"|1234.5|2026-03-14", "2|two\nlines|-0.25|2026-01-02", "3|NULL|NULL|NULL");
    private static final int MANY = 6000;

    @RegisterExtension
    final TestHome home = new TestHome();

    private final TestSession sql = home.newProcess().run("CREATE DATABASE d", "USE d");

    private TestSession file(byte[] content) {
        sql.session().takeFilesFrom(name -> new ByteArrayInputStream(content));
        return sql;
    }

    private TestSession file(String content) {
        return file(content.getBytes(UTF_8));
    }

    private static String create(String name, String properties) {
        return "LOAD DATA LOCAL INFILE '" + name + "' INTO TABLE t PROPERTIES ('create_table' = 'true'" + properties
                + ")";
    }

    private List<String> types() {
        return sql.column("DESC t", 1);
    }

    static Stream<String> savedForms() {
        String clean = HEADER + ROWS;
        return Stream.of(
                clean,
                "\uFEFF" + clean.replace("\n2", "\r\n2").replace("\n3", "\r\n3").replace("day\n", "day\r\n")
                        + "\r\n\r\n",
                clean.strip(),
                "Sales,,,\nExported,today,,\n,,,\n\n" + clean + ",,,\n   \n",
                "sep=;\nid;name;price;day\n1;\"Li, \"\"Na\"\"\";1.234,5;14.03.2026\n2;\"two\nlines\";-0,25;02.01.2026\n3;;;",
                "id\tname\tprice\tday\t\n1\t\"Li, \"\"Na\"\"\"\t1,234.50\t3/14/2026\t\n2\t\"two\nlines\"\t\u22120.25\t1/2/2026\t\n3\t\tNA\tNULL\t\n",
                "\"id\",\"name\",\"price\",\"day\"\n\"1\",\"Li, \"\"Na\"\"\",\"1 234.5\",\"14 Mar 2026\"\n\"2\",\"two\nlines\",\"-.25\",\"Jan 2, 2026\"\n\"3\",\"\",\"\",\"\"",
                "id, name, price, day\n1, \"Li, \"\"Na\"\"\", 1234.5, 14/03/2026\n2, \"two\nlines\", -0.25, 02/01/2026\n3, , , ");
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void aFileAsItIsSavedLoadsLikeACleanOne(String content) {
        file(content).run(create("f.csv", ""));
        assertThat(sql.header("SELECT * FROM t")).containsExactly("id", "name", "price", "day");
        assertThat(types()).containsExactly("bigint", "text", "double", "date");
        assertThat(sql.rows("SELECT * FROM t ORDER BY id")).isEqualTo(LOADED);

        sql.run(
                "DROP TABLE t",
                "CREATE TABLE t (Day DATE, ID TINYINT NOT NULL, name VARCHAR(9), price FLOAT)",
                create("f.csv", ""));
        assertThat(sql.rows("SELECT id, name, price, day FROM t ORDER BY id")).isEqualTo(LOADED);
    }

    /** The value stands after rows that suggest the type. A quoted one is expected as text. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
1 | -9223372036854775808 | bigint | -9223372036854775808
1 | 9223372036854775808 | largeint | 9223372036854775808
1 | 1.5 | double | 1.5
1 | 007 | text | 007
1 | 0x10 | text | 0x10
1 | +49 | text | +49
1 | NULL | bigint | NULL
1.5 | 1e3 | double | 1000
1.5 | -0.0 | double | -0
1.5 | 1_0 | text | 1_0
1.5 | 1e999 | text | 1e999
1.5 | 0.123456789012345678901234567 | decimal(38,27) | 0.123456789012345678901234567
true | FALSE | boolean | 0
true | t | text | t
2026-01-02 | 2026-02-30 | text | 2026-02-30
2026-01-02 | epoch | text | epoch
2026-01-02 | 2026-01-02 03:04:05 | datetime | 2026-01-02 03:04:05
2026-01-02 03:04:05 | 2026-01-02T03:04:05.25 | datetime(2) | 2026-01-02 03:04:05.25
2026-01-02 03:04:05 | 2026-01-02 03:04:05+08:00 | datetime | 2026-01-01 19:04:05
2026-01-02 03:04:05 | 1/13/2026 12:04 AM | datetime | 2026-01-13 00:04:00
a | `""` | text | ``
a | \\N | text | NULL
`` | 5 | bigint | 5
""")
    void theLastRowCountsAsMuchAsTheFirst(String usual, String last, String type, String value) {
        for (int rows : List.of(3, MANY)) {
            file("k,v\n" + ("0," + usual + "\n").repeat(rows) + "1," + last)
                    .run(create("f.csv", ", 'timezone' = 'UTC'"));

            assertThat(types()).as("after %d rows", rows).containsExactly("bigint", type);
            assertThat(sql.row("SELECT v FROM t WHERE k = 1")).isEqualTo(value);
            sql.run("DROP TABLE t");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
1.5,a,1,2026-01-02,[] | column 1 (id): '1.5' does not fit the type tinyint
128,a,1,2026-01-02,[] | column 1 (id): '128' does not fit
,a,1,2026-01-02,[] | column 1 (id): there is no value, and the column is NOT NULL
1,车车,1,2026-01-02,[] | column 2 (name): '车车' does not fit the type varchar(4)
1,a,99.995,2026-01-02,[] | column 3 (price): '99.995' does not fit the type decimal(4,2)
1,a,1,2026-13-01,[] | column 4 (day): '2026-13-01' does not fit
1,a,1,01/02/2026,[] | column 'day': '01/02/2026' can be read in two ways
1,a,1,13/02/26,[] | column 'day': '13/02/26' can be read in two ways
1,a,"1,234",2026-01-02,[] | column 'price': '1,234' can be read in two ways
1,a,1,2026-01-02,seven | column 5 (tags): the value does not fit
1,a,1 | has 3 values for 5 columns
1,a,b,1,2026-01-02,[] | has 6 values for 5 columns
1,"a,1,2026-01-02,[] | has a quote that is not closed
""")
    void aBadValueNamesItsLineAndNothingIsLoaded(String row, String message) {
        sql.run(
                "CREATE TABLE t (id TINYINT NOT NULL, name VARCHAR(4), price DECIMAL(4, 2), day DATE, tags ARRAY<INT>)");
        for (int rows : List.of(1, MANY)) {
            file("id,name,price,day,tags\n" + "0,\"\n\",1,2026-01-02,[1]\n".repeat(rows) + row + "\n")
                    .assertFails(create("f.csv", ""), ErrorKind.INVALID_ARGUMENT, "ine " + (2 * rows + 2), message);
        }
        assertThat(sql.rows("SELECT * FROM t")).isEmpty();
    }

    @Test
    void aNumberWithAnExponentIsRoundedToItsDecimal() {
        file("k,v\n" + "0,1.5\n".repeat(MANY) + "1,5e-9\n2,1.2345e1\n")
                .run(
                        "CREATE TABLE t (k INT, v DECIMAL(4, 2))",
                        "LOAD DATA LOCAL INFILE 'f.csv' INTO TABLE t COLUMNS TERMINATED BY ','");

        assertThat(sql.rows("SELECT v FROM t WHERE k > 0")).containsExactlyInAnyOrder("0.00", "12.35");
    }

    @Test
    void theClausesOfMysqlAndDorisAreFollowed() {
        sql.run("CREATE TABLE t (k INT, s STRING, n INT DEFAULT 7) UNIQUE KEY(k)");
        String load = "LOAD DATA LOCAL INFILE 'f' INTO TABLE t ";

        file("1\t\"a\"\t\\N\n2\t\t\n" + "3\tx\t1\n".repeat(MANY) + "3\tlast\t2\n")
                .run(load);
        file("x\nx\n4;'a;b'\n")
                .run(
                        load
                                + "COLUMNS TERMINATED BY ';' OPTIONALLY ENCLOSED BY '\\'' LINES TERMINATED BY '\\n' IGNORE 2 LINES (k, s)");
        file("5\ta\\tb\\\\\t21\n").run(load + "FIELDS ESCAPED BY '\\\\' (k, s, @n) SET n = @n * 2");
        file("junk>6\u0001two\nlines||none||>7\u0001z||\n")
                .run(
                        load
                                + "COLUMNS TERMINATED BY '\\\\x01' LINES STARTING BY '>' TERMINATED BY '||' (k, text) SET (s = upper(text), n = k + 1)");
        file("x>10,a \n").run(load + "COLUMNS TERMINATED BY ',' LINES STARTING BY '>' (k, s)");
        file("8::é".getBytes(ISO_8859_1)).run(load + "CHARACTER SET latin1 FIELDS TERMINATED BY 0x3A3A (k, s)");
        file("k,s,n\n9,ok,1\nx,bad,1\n").run(load + "PROPERTIES ('max_filter_ratio' = '0.5', 'strict_mode' = 'true')");

        assertThat(sql.text("SHOW WARNINGS"))
                .contains("Line 1 names the columns", "1 of 2 rows are left out. Line 3, column 1 (k)");
        assertThat(sql.rows("SELECT * FROM t ORDER BY k"))
                .containsExactly(
                        "1|\"a\"|NULL",
                        "2||NULL",
                        "3|last|2",
                        "4|a;b|7",
                        "5|a\tb\\|42",
                        "6|TWO\nLINES|7",
                        "7|Z|8",
                        "8|é|7",
                        "9|ok|1",
                        "10|a |7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
1 | "" | bigint | NULL
"2026-01-02" | "NULL" | date | NULL
"2026-01-02" | "2026\\u002d03-04" | date | 2026-03-04
"2026-01-02" | "2026-03-04é" | text | 2026-03-04é
"2026-01-02" | "2026-03-0é" | text | 2026-03-0é
""")
    void theLastJsonRowCountsAsMuchAsTheFirst(String usual, String last, String type, String value) {
        for (int rows : List.of(3, MANY)) {
            file(("{\"k\": 0, \"v\": " + usual + "}\n").repeat(rows) + "{\"k\": 1, \"v\": " + last + "}")
                    .run(create("f.json", ""));

            assertThat(types()).as("after %d rows", rows).containsExactly("bigint", type);
            assertThat(sql.row("SELECT v FROM t WHERE k = 1")).isEqualTo(value);
            sql.run("DROP TABLE t");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, MANY})
    void jsonKeepsItsTypesAndEveryKey(int rows) throws IOException {
        String usual = "{\"id\": 0, \"code\": \"1\", \"at\": \"2026-01-02 03:04:05\", \"tags\": [], \"ok\": true}\n";
        String last = "{\"code\": \"\", \"id\": 1, \"tags\": {\"a\": [1.5, \"\\\"\"]}, \"ok\": null%s}";
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write((usual.repeat(rows) + last.formatted("")).getBytes(UTF_8));
        }

        file(packed.toByteArray()).run(create("f.jsonl.gz", ""));
        assertThat(types()).containsExactly("bigint", "text", "datetime", "json", "boolean");
        assertThat(sql.row("SELECT * FROM t WHERE id = 1")).isEqualTo("1||NULL|{\"a\":[1.5,\"\\\"\"]}|NULL");

        file("[" + usual.replace("\n", ",\n").repeat(rows)
                        + last.formatted(", \"late\": 2.5").replace("id", "ID") + "]")
                .assertFails(create("f.json", ""), ErrorKind.UNKNOWN_COLUMN, "'late'");
        assertThat(sql.run("DROP TABLE t", create("f.json", "")).row("SELECT late FROM t WHERE id = 1"))
                .isEqualTo("2.5");
        file(usual.repeat(rows) + "{\"id\": 2, \"code\": 1.10}").run(create("f.json", ""));
        assertThat(sql.row("SELECT code FROM t WHERE id = 2")).isEqualTo("1.10");
        file(usual.repeat(rows) + "{\"id\": }")
                .assertFails(create("f.json", ""), ErrorKind.INVALID_ARGUMENT, "line " + (rows + 1));
    }

    @Test
    void whatIsExportedAsParquetLoadsAgain() throws IOException {
        String query =
                "SELECT number id, 1.50 d, DATE '2026-01-02' day, TIME '01:02:03' t, x'00FF' b, [CAST(-0.0e0 AS DOUBLE), NULL] a, map('k', named_struct('x y', 1)) m FROM numbers('number' = '5000')";
        ByteArrayOutputStream parquet = new ByteArrayOutputStream();
        try (Result result = sql.session().execute(query)) {
            ParquetExport.write(result, parquet);
        }

        file(parquet.toByteArray()).run(create("f.parquet", ""));

        assertThat(sql.rows("SELECT id, d, day, CAST(t AS TIME), b, a, m FROM t ORDER BY id"))
                .isEqualTo(sql.rows(query + " ORDER BY id"));
        sql.run("CREATE TABLE u (d INT)")
                .assertFails(
                        "LOAD DATA LOCAL INFILE 'f.parquet' INTO TABLE u (d)", ErrorKind.EXECUTION, "1.50 of column d");
        file(Arrays.copyOf(parquet.toByteArray(), 100))
                .assertFails(create("f.parquet", ""), ErrorKind.INVALID_ARGUMENT, "no Parquet file");
    }

    @Test
    void whatCannotBeReadSaysWhyAndLeavesNothing() throws IOException {
        sql.assertFails(create("f.csv", ""), ErrorKind.UNSUPPORTED, "cannot send files");
        file("a,b\n1,é".getBytes(UTF_16))
                .assertFails(create("f.csv", ""), ErrorKind.INVALID_ARGUMENT, "not in UTF-8", "--encoding");
        file("1,2.5\n3,4.5").assertFails(create("f.csv", ""), ErrorKind.INVALID_ARGUMENT, "--no-header");
        file("a;b\n1;1.234").assertFails(create("f.csv", ""), ErrorKind.INVALID_ARGUMENT, "--decimal-separator");
        file("").assertFails(create("f.csv", ""), ErrorKind.INVALID_ARGUMENT, "empty");
        file("a,b").assertFails(create("f.csv.gz", ""), ErrorKind.EXECUTION, "GZIP");
        sql.assertFails(create("f.csv", ", 'formt' = 'csv'"), ErrorKind.INVALID_ARGUMENT, "'formt'");

        assertThat(sql.rows("SHOW TABLES")).isEmpty();
        try (Stream<Path> files = Files.walk(home.path)) {
            assertThat(files).noneMatch(file -> file.toString().contains("upload"));
        }
    }
}
