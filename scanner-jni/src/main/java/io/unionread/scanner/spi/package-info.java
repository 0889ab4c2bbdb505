/**
 * What the scanner shares with other modules: the loading of native libraries, and the reader that an optional lake
 * format implements. It depends on no other part of the scanner.
 */
@NullMarked
package io.unionread.scanner.spi;

import org.jspecify.annotations.NullMarked;
