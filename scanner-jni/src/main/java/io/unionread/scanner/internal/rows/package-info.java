/** Rows held in columns: growable on the heap, or frozen in Arrow buffers. It depends on Arrow and the planner's types,
 * and knows neither Fluss's classes nor a lake's. */
@NullMarked
package io.unionread.scanner.internal.rows;

import org.jspecify.annotations.NullMarked;
