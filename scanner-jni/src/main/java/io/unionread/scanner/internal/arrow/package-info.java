/** Adapts the lake formats of optional modules, which hand over Arrow batches, to the scanner's own view of a lake. */
@NullMarked
package io.unionread.scanner.internal.arrow;

import org.jspecify.annotations.NullMarked;
