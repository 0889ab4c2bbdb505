/**
 * What has changed in a table since a stored position, as plans of rows that count +1 or -1. It pins the tables of one
 * statement, and depends on the catalogs and on execution's sources. It knows no view.
 */
@NullMarked
package io.unionread.sql.internal.changes;

import org.jspecify.annotations.NullMarked;
