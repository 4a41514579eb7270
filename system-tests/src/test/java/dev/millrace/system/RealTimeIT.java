package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Installed;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.WordCount;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A job with {@code trigger: RealTime}. */
@ExtendWith(Installed.class)
class RealTimeIT {
    @Test
    void waitsForEnoughSlotsAndThenShowsItsLatencies(Installation installation) {
        WordCount words = new WordCount(installation, "live").withTopics(2);
        words.send(100, 0, 1);
        Job job = words.apply("{trigger: RealTime, parallelism: {desired: 1, maxPods: 1, slotsPerPod: 3}}");

        JsonNode waiting = job.awaitReason("InsufficientSlots");
        assertThat(waiting.path("phase").asText()).isEqualTo("Pending");
        assertThat(waiting.path("message").asText()).contains("needs 4 slots", "maxPods 1 x slotsPerPod 3 allows 3");
        assertThat(job.workers()).isEmpty();

        job.edit("parallelism: {slotsPerPod: 4}");
        job.awaitSlots(1, 2, 2);
        words.send(100, 0, 1);
        words.awaitExactResults();

        job.awaitStatus(status -> {
            for (String latency : List.of("processingLatencyMs", "sourceQueuingLatencyMs", "e2eLatencyMs")) {
                JsonNode times = status.path("latencies").path(latency);
                assertThat(Stream.of("p50", "p90", "p95", "p99")
                                .map(name -> times.path(name).asLong(-1)))
                        .as(latency)
                        .isSorted()
                        .allMatch(millis -> millis >= 0);
            }
        });
        eventually(() -> assertThat(job.kubectl().run("get", "sj", job.name(), "--no-headers"))
                .containsPattern("^live +Running +1/1 +4/4 +\\d+ +[1-9]\\d* "));
        job.discard();
    }
}
