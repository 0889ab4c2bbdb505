package io.unionread.bench;

import io.unionread.sandbox.SandboxTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.fs.FileIOLoader;
import org.apache.paimon.options.Options;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.jspecify.annotations.Nullable;

/** Paimon's own reader on the lake alone, a split to each core. It answers the group-by, and about all columns. */
final class PaimonReader implements QuestionReader {
    private static final int COLUMNS = 13;
    private static final int AMOUNT = 7;

    private final Table table;

    /** The loader, if any, gives the file system of the warehouse. */
    PaimonReader(Map<String, String> options, @Nullable FileIOLoader files, SandboxTable source)
            throws Catalog.TableNotExistException {
        table = CatalogFactory.createCatalog(CatalogContext.create(Options.fromMap(options), files, null))
                .getTable(Identifier.create(source.database(), source.name()));
    }

    @Override
    public List<List<String>> answer(Question question, Orders orders) {
        if (question == Question.GROUP_BY) {
            List<Totals> parts = read(
                    List.of("category", "amount", "price"),
                    Totals::new,
                    (row, totals) -> totals.addToGroup(
                            row.getString(0).toString(),
                            row.getDecimal(1, 12, 2).toUnscaledLong(),
                            row.getDouble(2)));
            return Totals.asText(
                    parts.stream().reduce(new Totals(), Totals::plus).byCategory());
        }
        List<double[]> parts = read(Order.NAMES, () -> new double[COLUMNS], PaimonReader::add);
        double[] sums = IntStream.range(0, COLUMNS)
                .mapToDouble(i -> parts.stream().mapToDouble(part -> part[i]).sum())
                .toArray();
        sums[AMOUNT] /= 100;
        return List.of(Arrays.stream(sums).mapToObj(Double::toString).toList());
    }

    private <T> List<T> read(List<String> columns, Supplier<T> start, BiConsumer<InternalRow, T> add) {
        ReadBuilder read = table.newReadBuilder().withReadType(table.rowType().project(columns));
        return read.newScan().plan().splits().parallelStream()
                .map(split -> {
                    T part = start.get();
                    try (RecordReader<InternalRow> rows = read.newRead().createReader(split)) {
                        rows.forEachRemaining(row -> add.accept(row, part));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                    return part;
                })
                .toList();
    }

    private static void add(InternalRow row, double[] sums) {
        sums[0] += (double) row.getLong(0);
        sums[1] += row.getString(1).getSizeInBytes();
        sums[2] += (double) row.getLong(2);
        sums[3] += row.getDouble(3);
        sums[4] += (double) row.getLong(4);
        sums[5] += row.getInt(5);
        sums[6] += row.getInt(6);
        sums[AMOUNT] += (double) row.getDecimal(AMOUNT, 12, 2).toUnscaledLong();
        sums[8] += row.getTimestamp(8, 3).getMillisecond() > 0 ? 1 : 0;
        for (int text = 9; text < COLUMNS; text++) {
            sums[text] += row.getString(text).getSizeInBytes();
        }
    }
}
