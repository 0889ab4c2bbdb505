package io.unionread.planner;

/**
 * One table at one version of its schema. A table created again under the same name has another id.
 *
 * @param id Fluss's table id; for a table of a lake catalog, a number that serves the same purpose
 */
public record TableRef(TableName name, long id, int schemaId) {}
