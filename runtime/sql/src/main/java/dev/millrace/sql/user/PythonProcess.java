package dev.millrace.sql.user;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A CPython child that runs {@code function_host.py}, which describes the protocol. One thread at a time talks to it. */
final class PythonProcess {
    static final String COMMAND = "python3";

    private static final long EXIT_PATIENCE_SECONDS = 2;
    private static final int FIRST_SIGNAL_STATUS = 128;
    private static final int KILLED_STATUS = FIRST_SIGNAL_STATUS + 9;
    private static final JsonMapper JSON = new JsonMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    private static final long SHUTDOWN_PATIENCE_SECONDS = 5;

    /** The exchanges in progress, each with its end. */
    private static final Map<PythonProcess, CompletableFuture<Boolean>> EXCHANGES = new ConcurrentHashMap<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(PythonProcess::killStuck, "python-shutdown"));
    }

    private final Process process;
    private final BufferedReader replies;

    /** @throws IOException if there is no Python */
    PythonProcess() throws IOException {
        try (InputStream script = PythonProcess.class.getResourceAsStream("function_host.py")) {
            process = new ProcessBuilder(COMMAND, "-c", new String(script.readAllBytes(), StandardCharsets.UTF_8))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        }
        replies = process.inputReader(StandardCharsets.UTF_8);
    }

    /** A child that holds the GIL cannot notice that the JVM has gone. The others are spared, as a graceful stop needs them. */
    private static void killStuck() {
        Map<PythonProcess, CompletableFuture<Boolean>> ends = new HashMap<>(EXCHANGES);
        ends.replaceAll((child, end) -> end.completeOnTimeout(false, SHUTDOWN_PATIENCE_SECONDS, TimeUnit.SECONDS));
        ends.forEach((child, end) -> {
            if (!end.join()) {
                child.kill();
            }
        });
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Sends a message, and waits for the reply. Empty if the child has died, or is of no more use. */
    Optional<JsonNode> ask(Object message) {
        CompletableFuture<Boolean> end = new CompletableFuture<>();
        EXCHANGES.put(this, end);
        try {
            OutputStream requests = process.getOutputStream();
            requests.write(JSON.writeValueAsBytes(message));
            requests.write('\n');
            requests.flush();
            String reply = replies.readLine();
            return reply == null ? Optional.empty() : Optional.of(JSON.readTree(reply));
        } catch (IOException e) {
            return Optional.empty();
        } finally {
            EXCHANGES.keySet().remove(this);
            end.complete(true);
        }
    }

    /** Says what became of a child that gave no reply. */
    String fate() {
        Process ended = process.onExit()
                .completeOnTimeout(process, EXIT_PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        if (ended.isAlive()) {
            return "its Python process broke off the exchange";
        }
        int status = ended.exitValue();
        if (status == KILLED_STATUS) {
            return "its Python process was killed, perhaps for lack of memory";
        }
        return "its Python process "
                + (status > FIRST_SIGNAL_STATUS
                        ? "died of signal " + (status - FIRST_SIGNAL_STATUS)
                        : "exited with status " + status);
    }

    void kill() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    /** Lets an idle child end by itself, and kills it if it does not. */
    void stop() {
        try {
            process.getOutputStream().close();
            CompletableFuture.delayedExecutor(EXIT_PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .execute(process::destroyForcibly);
        } catch (IOException e) {
            kill();
        }
    }
}
