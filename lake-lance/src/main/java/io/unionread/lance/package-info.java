/**
 * Reads the Lance datasets that Fluss tiers log tables to, through Lance's own native library. It is an optional module
 * that the catalog and the scanner find as a service, and it uses only their {@code spi} packages.
 */
@NullMarked
package io.unionread.lance;

import org.jspecify.annotations.NullMarked;
