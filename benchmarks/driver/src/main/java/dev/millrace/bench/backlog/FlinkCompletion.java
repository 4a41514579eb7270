package dev.millrace.bench.backlog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.bench.driver.Env;
import dev.millrace.bench.driver.Run;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.jspecify.annotations.Nullable;

/**
 * Flink commits with its checkpoints. Once it is idle, it is asked for the last one, which spares it the CPU time of waiting
 * for the interval to end. Its group's offsets are no guide, since they follow up to 10 s later.
 */
final class FlinkCompletion implements Completion {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String JOBS = "http://127.0.0.1:" + Env.get("REST_PORT") + "/jobs";

    private final Run run;
    /** The address of the checkpoint that is under way. */
    private @Nullable String requested;

    private boolean checkpointed;

    FlinkCompletion(Run run) {
        this.run = run;
    }

    @Override
    public boolean isReached(long committedAt) throws Exception {
        if (requested != null) {
            JsonNode answer = send(request(requested));
            if (answer.at("/status/id").asText().equals("COMPLETED")) {
                checkpointed = answer.at("/operation/checkpointId").isNumber();
                requested = null;
            }
            return false;
        }
        if (checkpointed && !run.hasUncommittedOutput()) {
            return true;
        }
        requested = requestCheckpoint();
        return false;
    }

    /** Null if the job is still starting. */
    private static @Nullable String requestCheckpoint() throws IOException, InterruptedException {
        JsonNode job;
        try {
            job = send(request(JOBS)).at("/jobs/0");
        } catch (ConnectException starting) {
            return null;
        }
        if (!job.path("status").asText().equals("RUNNING")) {
            return null;
        }
        String checkpoints = JOBS + "/" + job.path("id").asText() + "/checkpoints";
        JsonNode answer = send(request(checkpoints).POST(HttpRequest.BodyPublishers.ofString("{}")));
        return checkpoints + "/" + answer.required("request-id").asText();
    }

    private static HttpRequest.Builder request(String address) {
        return HttpRequest.newBuilder(URI.create(address));
    }

    private static JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
        var response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        Run.require(response.statusCode() < 300, "Flink refused " + response.uri() + ": " + response.body());
        return Run.JSON.readTree(response.body());
    }
}
