/** Local and remote storage as the decoders of data files see it, for every lake format. The Parquet, ORC and Avro
 * decoders come from paimon-bundle, so these classes implement its file interfaces, and know nothing of its tables. */
@NullMarked
package io.unionread.catalog.fileio;

import org.jspecify.annotations.NullMarked;
