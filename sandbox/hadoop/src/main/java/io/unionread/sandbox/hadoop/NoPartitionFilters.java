package io.unionread.sandbox.hadoop;

import java.util.List;
import org.apache.hadoop.hive.metastore.FileFormatProxy;
import org.apache.hadoop.hive.metastore.PartitionExpressionProxy;
import org.apache.hadoop.hive.metastore.api.FileMetadataExprType;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;

/** A metastore does not start without one of these, and Hive's own needs the whole query engine. No lake calls it. */
public final class NoPartitionFilters implements PartitionExpressionProxy {
    @Override
    public String convertExprToFilter(byte[] expression) {
        throw refusal();
    }

    @Override
    public boolean filterPartitionsByExpr(
            List<String> columns,
            List<PrimitiveTypeInfo> types,
            byte[] expression,
            String unnamed,
            List<String> names) {
        throw refusal();
    }

    @Override
    public FileMetadataExprType getMetadataType(String inputFormat) {
        throw refusal();
    }

    @Override
    public FileFormatProxy getFileFormatProxy(FileMetadataExprType type) {
        throw refusal();
    }

    @Override
    public SearchArgument createSarg(byte[] expression) {
        throw refusal();
    }

    private static UnsupportedOperationException refusal() {
        return new UnsupportedOperationException("This metastore cannot evaluate Hive's expressions");
    }
}
