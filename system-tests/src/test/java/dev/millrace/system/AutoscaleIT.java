package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Installed;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.Pod;
import dev.millrace.system.rig.Slow;
import dev.millrace.system.rig.WordCount;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A job chooses its own slots. */
@Slow
@ExtendWith(Installed.class)
class AutoscaleIT {
    private static final int BACKLOG = 12_000;

    @Test
    void aBusyStageThatLagsGainsASlotAndGivesItBackWhenCalm(Installation installation) {
        WordCount words = new WordCount(installation, "elastic").withTopics(2);
        // Some milliseconds a sentence, all in the source stage.
        String costly =
                words.sinks(WordCount.COUNT_SQL, "SELECT id FROM sentences WHERE SHA256(REPEAT(line, 1500)) <> line");
        Job job = words.apply(costly + "\nparallelism: {desired: 1}\nautoscale: {min: 1, max: 8, targetLag: 2s}");
        job.awaitSlots(1, 1, 1);
        List<Pod> workers = job.workers();

        eventually(() -> {
            int behind = words.sent()
                    - installation
                            .broker()
                            .committedValues(words.outputs().get(1))
                            .size();
            words.send(Math.max(1, BACKLOG - behind) / 2, 0, 1);
            assertThat(job.events("ScaledUp")).isNotEmpty();
        });
        job.awaitSlots(1, 2, 1);
        words.awaitExactResults();
        job.awaitSlots(1, 1, 1);

        assertThat(job.events("ScaledUp"))
                .singleElement()
                .asString()
                .contains("sentences", "from 1 to 2", "behind", "busy");
        eventually(() ->
                assertThat(job.events("ScaledDown")).singleElement().asString().contains("sentences", "from 2 to 1"));
        assertThat(job.workers()).isEqualTo(workers);
        words.send(100, 0, 1);
        words.awaitExactResults();
        job.discard();
    }
}
