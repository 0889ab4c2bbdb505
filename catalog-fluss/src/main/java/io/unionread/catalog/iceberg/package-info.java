/** What planning and scanning both need of Iceberg: a table's schemas and storage, its splits and its types. It depends on
 * storage, and plans nothing. */
@NullMarked
package io.unionread.catalog.iceberg;

import org.jspecify.annotations.NullMarked;
