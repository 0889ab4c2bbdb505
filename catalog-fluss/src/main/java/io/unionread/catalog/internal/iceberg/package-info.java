/** Iceberg's half of the catalog: finds tables, and plans their snapshots with Iceberg's own library. It reads metadata
 * through our storage, and never writes. */
@NullMarked
package io.unionread.catalog.internal.iceberg;

import org.jspecify.annotations.NullMarked;
