package io.unionread.catalog.internal.iceberg;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableDef;
import io.unionread.planner.UnionReadException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;

/** Refuses a snapshot whose files do not mean what the table's present description says. */
final class SnapshotChecks {
    private SnapshotChecks() {}

    static void check(TableDef table, TableState state, Snapshot snapshot) {
        checkTypes(table, state.metadata(), snapshot);
        int first = state.metadata().specs().get(0).specId();
        // A delete file applies only under its own spec, so tiering has then left keys twice.
        if (table.hasPrimaryKey()
                && snapshot.allManifests(state.io()).stream()
                        .anyMatch(manifest -> manifest.partitionSpecId() != first)) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot read the lake of %s: its partition spec was changed, so updates no longer delete the older rows. Use mode 'disabled' for what Fluss holds."
                            .formatted(table.name()));
        }
    }

    /** CREATE OR REPLACE keeps the old snapshots, and gives a column its old id whatever its new type. */
    private static void checkTypes(TableDef table, TableMetadata metadata, Snapshot snapshot) {
        Schema then =
                snapshot.schemaId() == null ? null : metadata.schemasById().get(snapshot.schemaId());
        if (then == null || then.schemaId() == metadata.currentSchemaId()) {
            return;
        }
        TypeUtil.indexById(metadata.schema().asStruct()).forEach((id, field) -> {
            Type old = then.findType(id);
            Type now = field.type();
            if (old != null
                    && !(now.isPrimitiveType()
                            ? TypeUtil.isPromotionAllowed(old, now.asPrimitiveType())
                            : old.typeId() == now.typeId())) {
                throw new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        "Cannot read snapshot %d of %s: its column '%s' was of type %s then, and is %s now. Read a later snapshot."
                                .formatted(snapshot.snapshotId(), table.name(), field.name(), old, now));
            }
        });
    }
}
