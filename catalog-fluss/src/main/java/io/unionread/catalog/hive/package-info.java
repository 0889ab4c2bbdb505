/**
 * Asks a Hive metastore, of version 2.3 or later, which tables it has and where they are. It knows no lake format, never
 * writes, and depends on {@code spi} and {@code storage} for its settings and for Kerberos.
 */
@NullMarked
package io.unionread.catalog.hive;

import org.jspecify.annotations.NullMarked;
