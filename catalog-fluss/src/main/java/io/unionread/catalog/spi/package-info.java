/** What the scanner borrows from a catalog, and what a lake format gives one. It names no format, and may depend on the planner and on storage. */
@NullMarked
package io.unionread.catalog.spi;

import org.jspecify.annotations.NullMarked;
