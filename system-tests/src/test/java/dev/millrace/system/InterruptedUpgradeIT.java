package dev.millrace.system;

import static dev.millrace.system.rig.Patience.asSoonAs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.system.rig.Feed;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.OneJob;
import dev.millrace.system.rig.Pod;
import dev.millrace.system.rig.Slow;
import dev.millrace.system.rig.WordCount;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An upgrade that moves the state completes, whoever dies between its steps. */
@Slow
@Isolated
@OneJob
class InterruptedUpgradeIT {
    /** The last step that the upgrade is seen to have taken. */
    enum Step {
        ERRAND_CREATED,
        SAVEPOINT_BEGUN,
        NEW_RUN_CREATED,
        WORKER_REPLACED
    }

    private final Installation installation;
    private final WordCount words;
    private final Job job;
    private int shufflePartitions = 1;

    InterruptedUpgradeIT(Installation installation) {
        this.installation = installation;
        words = new WordCount(installation, "interrupted").withTopics(1);
        job = words.job();
    }

    @BeforeAll
    void start() {
        words.send(1_000, 0);
        words.apply("parallelism: {desired: 1}").awaitSettled();
    }

    @AfterAll
    void discard() {
        job.discard();
    }

    @ParameterizedTest
    @EnumSource
    void killingAWorkerAndThenTheOperatorLosesAndRepeatsNothing(Step step) {
        Pod operator = installation.operatorPods().get(0);
        upgradeWith(step, worker -> {
            job.kubectl().kill(worker);
            job.kubectl().kill(operator);
        });
    }

    @Test
    void killingTheErrandInMidUpgradeLosesAndRepeatsNothing() {
        upgradeWith(Step.SAVEPOINT_BEGUN, worker -> job.errands().forEach(job.kubectl()::kill));
    }

    private void upgradeWith(Step step, Consumer<Pod> mishap) {
        Pod worker = job.workers().get(0);
        List<String> savepoints = job.savepoints();
        List<String> topics = job.internalTopics();
        shufflePartitions++;
        try (Feed steady = words.feed(0)) {
            job.edit("parallelism: {shufflePartitions: " + shufflePartitions + "}");
            asSoonAs(() -> assertThat(
                            switch (step) {
                                case ERRAND_CREATED -> !job.errands().isEmpty();
                                case SAVEPOINT_BEGUN -> !savepoints.containsAll(job.savepoints());
                                case NEW_RUN_CREATED -> !topics.containsAll(job.internalTopics());
                                case WORKER_REPLACED ->
                                    job.workers().stream()
                                            .anyMatch(pod -> !pod.uid().equals(worker.uid()));
                            })
                    .as(step.name())
                    .isTrue());

            mishap.accept(worker);

            assertThat(job.awaitSettled().at("/stages/1/partitions").asInt()).isEqualTo(shufflePartitions);
        }
        words.awaitExactResults();
    }
}
