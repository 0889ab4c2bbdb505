/**
 * Refreshes materialised views, when a statement asks and on their schedules, and commits the outcome. It depends on the
 * views' plans, and on queries and sessions to run them.
 */
@NullMarked
package io.unionread.sql.internal.refresh;

import org.jspecify.annotations.NullMarked;
