package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Installed;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.WordCount;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Jobs that stop by themselves. */
@ExtendWith(Installed.class)
class StoppingJobIT {

    @Test
    void availableNowCompletesAndRunsAgainFromWhereItEnded(Installation installation) {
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
        job.deleteLeavingNothing();
    }

    @Test
    void aBadRecordPausesTheJobAfterAllThatCameBeforeIt(Installation installation) {
        WordCount words = new WordCount(installation, "bad-record").withTopics(1);
        words.send(100, 0);
        installation
                .broker()
                .send(words.input(), 0, List.of("{\"id\": \"private\"}", "{\"id\": -1, \"line\": \"later\"}"));

        Job job = words.apply("{}");

        var status = job.awaitPhase("Paused");
        assertThat(status.path("reason").asText()).isEqualTo("TooManyBadRecords");
        assertThat(status.path("message").asText()).contains(words.input(), "partition 0", "offset 100");
        assertThat(status.toString()).doesNotContain("private");
        eventually(() -> assertThat(job.workers()).isEmpty());
        words.assertExactResults();
        job.deleteLeavingNothing();
    }
}
