/** Points, lines, polygons and circles on the Earth, for the {@code st_} functions. */
@NullMarked
package io.unionread.sql.internal.geo;

import org.jspecify.annotations.NullMarked;
