/**
 * Runs a Trino cluster on loopback, to try the plugin and to test it. It depends on Trino's testing server alone, and
 * meets the plugin only as a folder of jars.
 */
@NullMarked
package io.unionread.trino.local;

import org.jspecify.annotations.NullMarked;
