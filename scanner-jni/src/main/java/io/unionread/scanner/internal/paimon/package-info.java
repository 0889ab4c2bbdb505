/** Paimon's half of the scanner: its files in the table's columns, the rows that newer files and deletion vectors
 * supersede, and its own merging reader. */
@NullMarked
package io.unionread.scanner.internal.paimon;

import org.jspecify.annotations.NullMarked;
