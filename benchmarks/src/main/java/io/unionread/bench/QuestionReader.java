package io.unionread.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Something that answers the benchmark's questions. */
interface QuestionReader extends AutoCloseable {
    List<List<String>> answer(Question question, Orders orders) throws Exception;

    /** Work before each run that is not measured. */
    default void reset() throws Exception {}

    /** The rows by which a run is checked, after it has been measured. */
    default List<List<String>> toCheck(List<List<String>> answer) throws Exception {
        return answer;
    }

    /** The process whose CPU time and memory count. */
    default ProcessHandle process() {
        return ProcessHandle.current();
    }

    @Override
    default void close() throws IOException, SQLException {}
}
