package dev.millrace.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.worker.rig.EventJob;
import dev.millrace.worker.rig.Eventually;
import dev.millrace.worker.rig.ThreadWorker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TransactionListing;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The trigger and the guarantee. Kills and zombies are in {@link CrashIT}. */
class RealTimeIT {
    @AutoClose
    private EventJob job;

    @BeforeEach
    void createJob(@TempDir Path folder) {
        job = new EventJob(folder).with("/trigger", "RealTime");
    }

    @Test
    void theTriggerAndTheGuaranteeSwitchBetweenRunsAndAnOrderlyStopRepeatsNothing() {
        for (String settings : List.of(
                "RealTime AtLeastOnce", "Continuous ExactlyOnce", "AvailableNow AtLeastOnce", "RealTime ExactlyOnce")) {
            job.with("/trigger", settings.split(" ")[0])
                    .with("/guarantee", settings.split(" ")[1])
                    .send(450);
            try (var worker = new ThreadWorker(job)) {
                job.awaitExactResults();
            }
        }
        assertThat(job.record().run()).isOne();
    }

    @Test
    void everyUpdateIsWrittenWhateverTheBatchsBoundsAndAnIdleJobStartsNoTransaction() throws Exception {
        job.with("/batch/maxDuration", "5m").send(1000);
        try (var worker = new ThreadWorker(job)) {
            job.awaitExactResults();
            assertThat(job.topics().values(job.name() + "-totals")).hasSize(1000);

            // The last checkpoints are still to be named, and then it has to stay quiet for longer than their interval.
            Eventually.holds(() -> {
                Map<String, String> before = transactions();
                Thread.sleep(3000);
                assertThat(transactions()).isNotEmpty().isEqualTo(before);
            });
        }
    }

    @Test
    void atLeastOnceStartsNoTransactionAndCommitsNoOffsetPastARecordThatTheBrokerRefuses() throws Exception {
        // A compacted topic refuses records without a key.
        job.with("/guarantee", "AtLeastOnce").setCleanupPolicy("copies", "compact");
        job.send(600);
        try (var worker = new ThreadWorker(job)) {
            Eventually.holds(() -> assertThat(worker.report().problem()).isNotNull());

            job.setCleanupPolicy("copies", "delete");

            job.awaitGuaranteedResults();
            Eventually.holds(() -> assertThat(worker.report().problem()).isNull());
            assertThat(transactions()).isEmpty();
        }
    }

    /** The brokers raise a producer's epoch with each transaction. */
    private Map<String, String> transactions() throws Exception {
        Admin admin = job.topics().admin();
        List<String> ids = admin.listTransactions().all().get().stream()
                .map(TransactionListing::transactionalId)
                .filter(id -> id.contains("." + job.name() + "."))
                .toList();
        return admin.describeTransactions(ids).all().get().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().toString()));
    }
}
