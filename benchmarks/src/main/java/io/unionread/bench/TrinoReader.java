package io.unionread.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;

/** Our plugin in a local Trino, asked through Trino's HTTP protocol. */
record TrinoReader(MeasuredServer trino, HttpClient http) implements QuestionReader {
    private static final ObjectMapper JSON = new ObjectMapper();

    TrinoReader(MeasuredServer trino) {
        this(trino, HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());
    }

    @Override
    public List<List<String>> answer(Question question, Orders orders) throws IOException, InterruptedException {
        return rows(question.sql("fluss." + orders.table(), "length", orders));
    }

    List<List<String>> rows(String sql) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + trino.port() + "/v1/statement"))
                .POST(HttpRequest.BodyPublishers.ofString(sql));
        List<List<String>> rows = new ArrayList<>();
        while (true) {
            JsonNode page = JSON.readTree(
                    http.send(request.header("X-Trino-User", "bench").build(), HttpResponse.BodyHandlers.ofString())
                            .body());
            if (page.has("error")) {
                throw new IOException(
                        "Trino failed: " + page.path("error").path("message").asText());
            }
            page.path("data")
                    .forEach(row ->
                            rows.add(row.valueStream().map(JsonNode::asText).toList()));
            if (!page.has("nextUri")) {
                return rows;
            }
            request = HttpRequest.newBuilder(URI.create(page.get("nextUri").asText()));
        }
    }

    @Override
    public ProcessHandle process() {
        return trino.process().toHandle();
    }

    @Override
    public void close() {
        trino.close();
    }
}
