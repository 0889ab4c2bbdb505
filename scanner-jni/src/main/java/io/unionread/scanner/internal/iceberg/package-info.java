/** Iceberg's half of the scanner: its files by field id, and the positions that its delete files make dead. */
@NullMarked
package io.unionread.scanner.internal.iceberg;

import org.jspecify.annotations.NullMarked;
