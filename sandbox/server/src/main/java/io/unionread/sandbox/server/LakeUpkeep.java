package io.unionread.sandbox.server;

import java.util.OptionalLong;
import org.apache.fluss.metadata.TablePath;

/** What a job apart from Fluss would do to the tables of a lake. */
interface LakeUpkeep {
    /** Compacts every bucket fully, and returns the id of the newest snapshot, if there is one. */
    OptionalLong compact(TablePath path) throws Exception;

    /** Deletes all snapshots but the newest ones, and the files that only they used. */
    void expireSnapshots(TablePath path, int kept) throws Exception;

    /** Fluss leaves the lake table of a dropped table, and refuses its name while that holds data. */
    void drop(TablePath path) throws Exception;
}
