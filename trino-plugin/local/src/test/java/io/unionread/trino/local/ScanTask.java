package io.unionread.trino.local;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.util.List;

/** One attempt at a task, as the coordinator knows it. {@code system.runtime.tasks} forgets those of a dead worker. */
record ScanTask(int stage, int partition, int attempt, String worker, String state, long rows) {
    /** Those of the last stage, which in a query of one table is the scan. */
    static List<ScanTask> of(URI coordinator, String queryId) throws IOException {
        URLConnection request =
                coordinator.resolve("/v1/query/" + queryId).toURL().openConnection();
        request.setRequestProperty("X-Trino-User", "test");
        try (InputStream answer = request.getInputStream()) {
            List<ScanTask> all = new ObjectMapper()
                    .readTree(answer).findParents("taskStatus").stream()
                            .map(ScanTask::parse)
                            .toList();
            int last = all.stream().mapToInt(ScanTask::stage).max().orElse(0);
            return all.stream().filter(task -> task.stage == last).toList();
        }
    }

    private static ScanTask parse(JsonNode task) {
        JsonNode status = task.required("taskStatus");
        String[] id = status.required("taskId").asText().split("\\.");
        return new ScanTask(
                Integer.parseInt(id[1]),
                Integer.parseInt(id[2]),
                Integer.parseInt(id[3]),
                URI.create(status.required("self").asText()).getAuthority(),
                status.required("state").asText(),
                task.requiredAt("/stats/processedInputPositions").asLong());
    }

    boolean hasReadAll() {
        return state.equals("FLUSHING") || state.equals("FINISHED");
    }
}
