/**
 * The frontend: a catalog lists databases, tables and partitions, and plans scans. Its API speaks only in the planner's types, never in those of Fluss or of a lake format.
 */
@NullMarked
package io.unionread.catalog;

import org.jspecify.annotations.NullMarked;
