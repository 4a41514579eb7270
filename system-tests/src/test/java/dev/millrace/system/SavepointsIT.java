package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.system.rig.Feed;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.OneJob;
import dev.millrace.system.rig.Pod;
import dev.millrace.system.rig.Slow;
import dev.millrace.system.rig.WordCount;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Savepoints, and what of a job outlives a pause, a deletion and a cancellation. */
@Slow
@OneJob
class SavepointsIT {
    private static final String SPEC = "parallelism: {desired: 1}";

    private final Installation installation;
    private final WordCount words;
    private final Job job;

    SavepointsIT(Installation installation) {
        this.installation = installation;
        words = new WordCount(installation, "saved").withTopics(2);
        job = words.job();
    }

    @BeforeEach
    void run() {
        words.send(500, 0, 1);
        words.apply(SPEC).awaitSettled();
        words.awaitExactResults();
    }

    @AfterAll
    void discard() {
        job.discard();
    }

    @Test
    @Order(1)
    void savepointsComeOnRequestAndPeriodicallyAndOnlyTheNewestStay() {
        List<Pod> workers = job.workers();
        try (Feed steady = words.feed(0, 1)) {
            String asked = job.millrace("savepoint").output().strip();
            assertThat(job.savepoints()).containsExactly(asked);

            job.edit("savepoint: {every: 10s, retain: 2}");
            eventually(() -> assertThat(job.savepoints()).hasSize(2).doesNotContain(asked));
            job.edit("savepoint: {every: null}");

            String newest = job.awaitSettled().at("/lastSavepoint/location").asText();
            assertThat(job.savepoints()).hasSize(2).contains(newest);
        }
        words.awaitExactResults();
        assertThat(job.workers()).isEqualTo(workers);
    }

    @Test
    @Order(2)
    void aPausedJobResumesAfterTheBrokersHaveForgottenItsOffsets() {
        job.edit("state: Paused");
        job.awaitPause("PauseRequested");
        words.send(200, 0, 1);

        assertThat(job.groups()).isNotEmpty();
        eventually(() -> installation.broker().deleteGroups(job.groups()));
        job.edit("state: Running");

        words.awaitExactResults();
    }

    @Test
    @Order(3)
    void aJobThatIsDeletedAndAppliedAgainRepeatsNothing() {
        try (Feed steady = words.feed(0, 1)) {
            job.deleteLeavingSavepoints();
            assertThat(job.savepoints()).isNotEmpty();

            words.apply(SPEC).awaitSettled();
        }
        words.awaitExactResults();
    }

    @Test
    @Order(4)
    void cancellingWritesASavepointAndIsFinalAndThePolicyDeleteLeavesNothing() {
        List<String> earlier = job.savepoints();

        job.edit("state: Cancelled");

        String last = job.awaitPhase("Cancelled").at("/lastSavepoint/location").asText();
        assertThat(last).isIn(job.savepoints()).isNotIn(earlier);
        assertThat(job.workers()).isEmpty();
        assertThat(job.millrace("resume").refusal()).contains("final", last);

        // The schema may refuse the edit. If it does not, the operator must.
        job.kubectl()
                .attempt("patch", job.resource(), "--type=merge", "--patch", "{\"spec\": {\"state\": \"Running\"}}");
        job.edit("deletionPolicy: Delete");
        assertThat(job.awaitStatus(status -> {}).path("phase").asText()).isEqualTo("Cancelled");
        job.deleteLeavingNothing();
    }
}
