/** A lake as the scanner sees it: immutable files, and the positions that are dead in them. Each format implements it
 * in a package of its own, which is found as a service. */
@NullMarked
package io.unionread.scanner.internal.lake;

import org.jspecify.annotations.NullMarked;
