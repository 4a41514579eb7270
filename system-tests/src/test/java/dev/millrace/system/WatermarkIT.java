package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.system.rig.Broker;
import dev.millrace.system.rig.Feed;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Installed;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.Slow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Event time, as the status shows it. */
@Slow
@ExtendWith(Installed.class)
class WatermarkIT {

    @Test
    void windowsCloseWhileOnePartitionOfFourIsActiveAndTheStatusSaysWhatHoldsTime(Installation installation) {
        Broker broker = installation.broker();
        Job job = new Job(installation, installation.kubectl(), "time");
        String clicks = job.kubectl().namespace() + ".time.clicks";
        String windows = job.kubectl().namespace() + ".time.windows";
        broker.createTopic(clicks, 4);
        broker.createTopic(windows, 1);
        job.kubectl().apply("""
                apiVersion: millrace.dev/v1alpha1
                kind: StreamingJob
                metadata: {name: time}
                spec:
                  parallelism: {desired: 1, shufflePartitions: 1}
                  sources:
                    - name: clicks
                      topic: %s
                      columns: [{name: ts, type: TIMESTAMP}]
                      watermark: {column: ts, delay: 1s, idleAfter: 5s}
                  sinks:
                    - name: windows
                      topic: %s
                      sql: >
                        SELECT window_start, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(ts), INTERVAL '1' SECOND))
                        GROUP BY window_start, window_end
                """.formatted(clicks, windows));

        try (Feed one = new Feed(
                Duration.ofMillis(200), () -> broker.send(clicks, 2, List.of("{\"ts\": \"" + Instant.now() + "\"}")))) {
            job.awaitStatus(status -> {
                assertThat(status.at("/watermark/time").asText()).isNotEmpty();
                assertThat(status.at("/watermark/heldBy").asText()).isEqualTo("clicks-2");
                assertThat(status.at("/watermark/idle").asBoolean()).isFalse();
            });
            int closed = broker.committedValues(windows).size();
            eventually(() -> assertThat(broker.committedValues(windows)).hasSizeGreaterThan(closed));
            assertThat(job.millrace("status").output()).contains("held back by clicks-2");
        }

        JsonNode status = job.awaitStatus(
                seen -> assertThat(seen.at("/watermark/idle").asBoolean()).isTrue());
        assertThat(status.at("/errors/late").asInt(-1)).isZero();
        assertThat(job.millrace("status").output()).contains("time stands still");
        job.discard();
    }
}
