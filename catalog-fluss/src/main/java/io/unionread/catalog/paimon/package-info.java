/**
 * What planning and scanning both need of Paimon: a table's storage, its splits and options, and read-only formats. It depends on storage, and plans nothing.
 */
@NullMarked
package io.unionread.catalog.paimon;

import org.jspecify.annotations.NullMarked;
