/**
 * Materialised views as plans: which pieces of a query are stored, how changes are added to them, and which queries they
 * can answer. It depends on the tables' changes and on what plans mean, and has its host run what it plans.
 */
@NullMarked
package io.unionread.sql.internal.views;

import org.jspecify.annotations.NullMarked;
