/** Sets and indexes of keys, the one place where keys are compared. It depends on {@code rows} alone. */
@NullMarked
package io.unionread.scanner.internal.keys;

import org.jspecify.annotations.NullMarked;
