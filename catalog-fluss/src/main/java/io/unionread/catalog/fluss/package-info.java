/**
 * The connection to a Fluss cluster, and the requests to its log that the planner and the scanner both need. It depends
 * on the catalog's properties and on storage, and knows nothing of any lake format.
 */
@NullMarked
package io.unionread.catalog.fluss;

import org.jspecify.annotations.NullMarked;
