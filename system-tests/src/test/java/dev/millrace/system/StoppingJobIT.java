package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Installed;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.Slow;
import dev.millrace.system.rig.WordCount;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Jobs that stop by themselves. */
@ExtendWith(Installed.class)
@Slow
class StoppingJobIT {

    @Test
    void availableNowCompletesRunsAgainFromWhereItEndedAndIsDeletedLeavingItsSavepoints(Installation installation) {
        WordCount words = new WordCount(installation, "batch").withTopics(2);
        words.send(2_000, 0, 1);

        Job job = words.apply("trigger: AvailableNow");

        job.awaitPhase("Completed");
        words.assertExactResults();
        eventually(() -> assertThat(job.workers()).isEmpty());

        words.send(2_000, 0);
        job.edit("restartNonce: 1");

        job.awaitPhase("Completed");
        words.assertExactResults();
        job.deleteLeavingSavepoints();
        assertThat(job.savepoints()).isNotEmpty();
    }

    @Test
    void oneBadRecordPastTheBudgetPausesTheJobUntilItIsRaisedOrTheRecordIsSkipped(Installation installation) {
        WordCount words = new WordCount(installation, "bad-records").withTopics(1);
        Runnable sendBad = () -> installation.broker().send(words.input(), 0, List.of("{\"id\": \"private\"}"));
        sendBad.run();
        words.send(100, 0);
        sendBad.run();
        Job job = words.apply("errors: {maxBadRecords: 2}");
        job.awaitStatus(status -> assertThat(status.at("/errors/bad").asInt()).isEqualTo(2));
        words.awaitExactResults();

        sendBad.run();

        assertThat(job.awaitPause("TooManyBadRecords")).contains(words.input(), "partition 0", "offset 102", "id");
        assertThat(job.millrace("status").output())
                .contains("Recent bad records", "--skip")
                .doesNotContain("private");
        assertThat(job.status().toString()).doesNotContain("private");
        eventually(() -> assertThat(job.workers()).isEmpty());

        words.send(100, 0);
        job.edit("errors: {maxBadRecords: 3}");
        words.awaitExactResults();

        sendBad.run();
        words.send(100, 0);
        assertThat(job.awaitPause("TooManyBadRecords")).contains("offset 203");
        job.millrace("resume", "--skip").output();
        words.awaitExactResults();
        job.discard();
    }
}
