package dev.millrace.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.system.rig.Feed;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.OneJob;
import dev.millrace.system.rig.Outage;
import dev.millrace.system.rig.Pod;
import dev.millrace.system.rig.Slow;
import dev.millrace.system.rig.WordCount;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Edits of a job that has state, sound and otherwise. */
@Slow
@OneJob
class UpgradeIT {
    /** Only workers have an index, which is no option of the JVM's. So they crash, and errands do not. */
    private static final String CRASHING = """
            pod:
              env:
                - name: JAVA_TOOL_OPTIONS
                  valueFrom: {fieldRef: {fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"}}
            """;

    private final Installation installation;
    private final WordCount words;
    private final Job job;

    UpgradeIT(Installation installation) {
        this.installation = installation;
        words = new WordCount(installation, "edited").withTopics(1);
        job = words.job();
    }

    @BeforeAll
    void start() {
        words.send(1_000, 0);
        words.apply("parallelism: {shufflePartitions: 1}").awaitSettled();
    }

    @AfterAll
    void discard() {
        job.discard();
    }

    @Test
    @Order(1)
    void aNewFilterKeepsTheStateAndANewKeyIsRefusedWhileTheJobRunsOn() {
        String filtered = words.sinks(
                WordCount.COUNT_SQL.replace("GROUP BY", "WHERE s.id >= 0 GROUP BY"),
                "SELECT id FROM sentences WHERE id >= 0");
        job.edit(filtered);
        job.awaitSettled();
        installation.broker().send(words.input(), 0, List.of("{\"id\": -1, \"line\": \"w1 w2\"}"));
        assertWorks();
        List<Pod> workers = job.workers();

        job.edit(words.sinksWithAnotherKey());

        JsonNode status = job.awaitReason("IncompatibleState");
        assertThat(status.path("phase").asText()).isEqualTo("Running");
        assertThat(status.path("message").asText()).contains("counts", "key");
        assertWorks();
        job.edit(filtered);
        job.awaitSettled();
        assertThat(job.workers()).isEqualTo(workers);
    }

    @Test
    @Order(2)
    void afterABadImageTheNewestSpecRunsWithTheState() {
        job.edit("pod: {image: 'localhost/absent:1', imagePullPolicy: Never}");
        assertThat(job.awaitReason("ImagePullFailed").path("phase").asText()).isEqualTo("Running");
        assertWorks();

        job.edit("pod: {image: null, imagePullPolicy: null, labels: {version: good}}");

        job.awaitSettled();
        assertThat(job.kubectl().pods("version=good")).containsAll(job.workers());
        assertWorks();
    }

    @Test
    @Order(3)
    void aJobThatCannotCheckpointTakesAnEditAndKeepsItsState() {
        Pod cutOff = job.workers().get(0);
        try (Outage store = Outage.ofTheStoreFor(cutOff, installation.settings())) {
            assertWorks();
            job.awaitReason("CheckpointFailed");

            job.edit("{checkpoint: {async: false}, stateStore: {backend: Memory}}");

            job.awaitSettled();
        }
        assertThat(job.workers()).doesNotContain(cutOff);
        assertWorks();
    }

    @Test
    @Order(4)
    void aVersionThatNeverBecomesHealthyIsRolledBack() {
        try (Feed steady = words.feed(0)) {
            job.edit(CRASHING + "upgrade: {rollbackAfter: 20s}\nparallelism: {shufflePartitions: 2}");

            JsonNode status = job.awaitStatus(seen -> {
                assertThat(seen.path("reason").asText()).isEqualTo("RolledBack");
                assertThat(seen.path("phase").asText()).isEqualTo("Running");
            });
            assertThat(status.path("stages").findValuesAsText("partitions")).containsOnly("1");
            assertThat(job.events("RollingBack")).isNotEmpty();
        }
        words.awaitExactResults();
        job.edit("{pod: {env: null}, upgrade: null, parallelism: {shufflePartitions: 1}}");
        job.awaitSettled();
    }

    @Test
    @Order(5)
    void aJobThatCrashLoopsIsDeletedInTimeAndLeavesItsSavepoint() {
        assertWorks();
        job.edit(CRASHING);
        job.awaitReason("Crashed");

        job.deleteLeavingSavepoints();

        assertThat(job.savepoints()).isNotEmpty();
        words.assertExactResults();
    }

    private void assertWorks() {
        words.send(200, 0);
        words.awaitExactResults();
    }
}
