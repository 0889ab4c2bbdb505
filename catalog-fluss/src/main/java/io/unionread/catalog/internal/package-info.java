/** The catalogs: a Fluss cluster with its lake, and a lake alone. They know lake formats only as services. */
@NullMarked
package io.unionread.catalog.internal;

import org.jspecify.annotations.NullMarked;
