/**
 * Tells when two plans mean the same, however they are spelt, and how to compute one plan's values from another's. It is
 * sound and not complete. It knows plans, and is told what their tables are.
 */
@NullMarked
package io.unionread.sql.internal.meaning;

import org.jspecify.annotations.NullMarked;
