/**
 * The child JVM in which tests run Hadoop's services, on loopback only. Kerberos is a switch for a whole JVM, and Hive's
 * libraries cannot share a class path with the product's. It depends on nothing else in this project.
 */
@NullMarked
package io.unionread.sandbox.hadoop;

import org.jspecify.annotations.NullMarked;
