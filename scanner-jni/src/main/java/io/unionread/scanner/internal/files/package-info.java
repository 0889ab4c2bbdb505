/** Decodes the data files of any lake format, by what their own footers declare. The decoders and their row classes come
 * from paimon-bundle; nothing here knows a table. */
@NullMarked
package io.unionread.scanner.internal.files;

import org.jspecify.annotations.NullMarked;
