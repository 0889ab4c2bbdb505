package io.unionread.sql.internal.execution;

import io.unionread.catalog.Catalog;
import io.unionread.scanner.SplitScanner;

/** An open catalog with the scanner that reads its splits, and keeps its caches. */
public record Connector(String name, Catalog catalog, SplitScanner scanner) {}
