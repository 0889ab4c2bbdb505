/** The merge by primary key: reduces tails, finds the lake rows that they supersede, and caches both. It reads through the
 * {@code fluss} and {@code lake} packages, and names no lake format. */
@NullMarked
package io.unionread.scanner.internal.merge;

import org.jspecify.annotations.NullMarked;
