package dev.millrace.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.TaskReport;
import dev.millrace.embedded.EmbeddedKafka;
import dev.millrace.worker.rig.EventJob;
import dev.millrace.worker.rig.Eventually;
import dev.millrace.worker.rig.Feed;
import dev.millrace.worker.rig.ThreadWorker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContinuousIT {
    @AutoClose
    private EventJob job;

    @BeforeEach
    void createJob(@TempDir Path folder) {
        job = new EventJob(folder);
    }

    @ParameterizedTest(name = "{0}, {1}, async: {2}")
    @CsvSource({"RealTime, RocksDB, true", "Continuous, Memory, false"})
    void workersJoinAndLeaveUnderLoad(String trigger, String backend, boolean async) {
        job.with("/trigger", trigger).with("/stateStore/backend", backend).with("/checkpoint/async", async);
        try (var first = new ThreadWorker(job, 0, 2)) {
            try (var feed = new Feed(job)) {
                for (int round = 0; round < 2; round++) {
                    awaitRunningTotals(first, 2);
                    try (var second = new ThreadWorker(job, 1, 2)) {
                        awaitRunningTotals(second, 1);
                    }
                }
            }
            job.awaitExactResults();
        }
    }

    private static void awaitRunningTotals(ThreadWorker worker, int tasks) {
        Eventually.holds(() -> assertThat(worker.tasks(EventJob.TOTALS_STAGE))
                .hasSize(tasks)
                .allMatch(task -> task.state() == TaskReport.State.RUNNING && task.offset() > 0));
    }

    @Test
    void aLastingFaultOfAStatefulStageStaysInTheReportUntilItIsMended() throws Exception {
        // A compacted topic refuses the windows' records, which have no key.
        job.setCleanupPolicy("windows", "compact");
        job.with("/parallelism/desired", 1).send(600);

        try (var worker = new ThreadWorker(job)) {
            Eventually.holds(() -> assertThat(worker.report().problem()).isNotNull());
            for (int look = 0; look < 60; look++) {
                Thread.sleep(50);
                assertThat(worker.report().problem()).isNotNull();
            }

            job.setCleanupPolicy("windows", "delete");
            job.awaitExactResults();
            Eventually.holds(() -> assertThat(worker.report().problem()).isNull());
        }
    }

    @Test
    void theBackendAndTheCheckpointModeSwitchBetweenRuns() {
        for (boolean async : List.of(true, false, true)) {
            job.with("/checkpoint/async", async).with("/stateStore/backend", async ? "RocksDB" : "Memory");
            try (var worker = new ThreadWorker(job)) {
                job.send(500);
                job.awaitExactResults();
            }
        }
    }

    @Test
    @Tag("slow")
    void anAddedPartitionGetsASlotAndIsReadFromItsBeginning() {
        job.with("/parallelism/desired", 8).with("/sources/0/watermark/delay", "1h");
        try (var worker = new ThreadWorker(job)) {
            job.send(300);
            Eventually.holds(job::assertExactTotals);
            job.addPartition();
            job.send(300);

            Eventually.holds(job::assertExactTotals);
            Eventually.holds(() ->
                    assertThat(worker.report().stages().get(0).liveSlots()).isEqualTo(4));
        }
    }

    @Test
    void latestIsResolvedAtTheFirstStartOnly() {
        job.with("/sources/0/startingOffsets", "latest").send(30);
        try (var worker = new ThreadWorker(job)) {
            Eventually.holds(() -> assertThat(worker.tasks("events")).hasSize(3));
        }
        job.send(30);
        try (var worker = new ThreadWorker(job)) {
            Eventually.holds(() -> assertThat(job.copies())
                    .isEqualTo(LongStream.range(30, 60).boxed().toList()));
        }
    }

    @Test
    void aFullBatchCommitsBeforeItsTime() {
        // With two slots, the last open transaction of one would hide the other's later commits from readers.
        job.with("/parallelism/desired", 1);
        job.with("/batch", Map.of("maxDuration", "5m", "maxBytes", "4Ki")).send(3000);
        try (var worker = new ThreadWorker(job)) {
            Eventually.holds(() -> assertThat(job.copies()).hasSizeGreaterThan(2500));
        }
    }

    @Test
    void windowsCloseWhileOnePartitionIsActiveAndTimeStandsStillWhenNoneIs() {
        job.with("/sources/0/watermark/idleAfter", "1s");
        job.topics().produce(job.name(), 0, List.of("{\"id\":1,\"k\":\"a\",\"ts\":\"2026-01-01T00:00:00Z\"}"));
        try (var worker = new ThreadWorker(job)) {
            Eventually.holds(() -> {
                job.topics().produce(job.name(), 0, List.of("{\"id\":2,\"k\":\"a\",\"ts\":\"2026-01-01T00:00:05Z\"}"));
                assertThat(job.topics().values(job.name() + "-windows"))
                        .containsExactly("{\"k\":\"a\",\"first_id\":1,\"n\":1}");
            });
            Eventually.holds(() -> assertThat(worker.tasks("windows.window-1"))
                    .hasSize(2)
                    .allMatch(task -> task.time() != null && task.time().idle()));
        }
    }

    @Test
    void theJobWaitsForATopicThatDoesNotExistYet() {
        job.with("/sinks/0/topic", job.name() + "-later").send(10);
        try (var worker = new ThreadWorker(job)) {
            worker.awaitProblem(Reason.TopicNotFound);
            assertThat(worker.report().problem().message()).contains(job.name() + "-later", "sink copies");

            job.topics().create(job.name() + "-later", 1);
            Eventually.holds(
                    () -> assertThat(job.topics().values(job.name() + "-later")).hasSize(10));
        }
    }

    @Test
    @Tag("slow")
    void theJobOutlastsABrokerRestart(@TempDir Path folder) {
        try (var broker = EmbeddedKafka.start(folder.resolve("kafka"));
                var own = new EventJob(folder, broker.bootstrapServers());
                var worker = new ThreadWorker(own)) {
            own.send(300);
            own.awaitExactResults();
            own.send(3000);
            broker.restart();
            own.send(300);

            own.awaitExactResults();
            Eventually.holds(() -> assertThat(worker.report().problem()).isNull());
        }
    }
}
