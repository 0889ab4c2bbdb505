/**
 * The sandbox's child JVM: ZooKeeper, a Fluss coordinator and tablet servers on loopback, and tiering into a lake. It
 * runs on Fluss 0.9.1's own class path and depends on no other module. Only {@code io.unionread.sandbox.Sandbox}
 * starts it, and talks to it over standard input and output.
 */
@NullMarked
package io.unionread.sandbox.server;

import org.jspecify.annotations.NullMarked;
