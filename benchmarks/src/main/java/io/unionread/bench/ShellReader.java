package io.unionread.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;

/** A new {@code unionread sql}, which takes its statements from a pipe. */
final class ShellReader implements QuestionReader {
    private final Process shell;

    ShellReader(List<String> command) throws IOException {
        shell = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Starts the command anew for each answer, and waits for it to end. */
    static QuestionReader oneOff(List<String> command) {
        return (question, orders) -> {
            try (ShellReader once = new ShellReader(command)) {
                return once.answer(question, orders);
            }
        };
    }

    @Override
    public List<List<String>> answer(Question question, Orders orders) throws IOException {
        shell.outputWriter(UTF_8)
                .append(EngineReader.sql(question, orders))
                .append(";\n")
                .flush();
        return shell.inputReader(UTF_8)
                .lines()
                .limit(question.rowCount(orders))
                .map(line -> List.of(line.split("\t")))
                .toList();
    }

    @Override
    public ProcessHandle process() {
        return shell.toHandle();
    }

    @Override
    public void close() throws IOException {
        shell.outputWriter(UTF_8).close();
        shell.onExit().join();
    }
}
