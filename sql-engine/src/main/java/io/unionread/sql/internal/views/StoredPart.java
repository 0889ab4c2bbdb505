package io.unionread.sql.internal.views;

import io.unionread.sql.internal.plan.Relation;

/**
 * The files of a {@link Part}.
 *
 * @param scan their rows, without those that a higher layer hides
 * @param rows how many the files have
 * @param removals whether a row can count -1
 */
record StoredPart(Relation scan, long rows, boolean removals) {}
