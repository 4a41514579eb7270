package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.system.rig.Broker;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.OneJob;
import dev.millrace.system.rig.Slow;
import dev.millrace.system.rig.WordCount;
import java.util.Collections;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** A source's topic changes under the job. */
@Slow
@OneJob
class OffsetsIT {
    private final Installation installation;
    private final Broker broker;
    private final WordCount words;
    private final Job job;

    OffsetsIT(Installation installation) {
        this.installation = installation;
        broker = installation.broker();
        words = new WordCount(installation, "offsets").withTopics(1);
        job = words.job();
    }

    @BeforeAll
    void start() {
        words.send(1_000, 0);
        words.apply("{}").awaitSettled();
        words.awaitExactResults();
    }

    @AfterAll
    void discard() {
        job.discard();
    }

    @Test
    @Order(1)
    void recordsDeletedBeyondThePositionPauseTheJobUntilTheyAreSkippedAndCounted() {
        job.millrace("pause").output();
        broker.send(words.input(), 0, Collections.nCopies(50, "{\"id\": -1, \"line\": \"lost\"}"));
        words.send(200, 0);
        broker.deleteRecordsBefore(words.input(), 0, 1_050);

        job.millrace("resume", "--no-wait").output();

        assertThat(job.awaitPause("OffsetOutOfRange")).contains(words.input(), "partition 0", "1000", "1050", "1250");
        job.millrace("resume", "--skip").output();
        words.awaitExactResults();
        job.awaitStatus(
                status -> assertThat(status.at("/errors/skipped").asInt()).isEqualTo(50));
    }

    @Test
    @Order(2)
    void aTopicRecreatedWhileTheJobRunsPausesItWithTheWayOn() {
        recreateTheTopic();

        goOnFromTheNewTopic(1);
    }

    @Test
    @Order(3)
    void aTopicRecreatedWhileTheJobIsPausedKeepsItPausedWithTheWayOn() {
        job.edit("state: Paused");
        job.awaitPause("PauseRequested");
        recreateTheTopic();

        job.edit("state: Running");

        goOnFromTheNewTopic(2);
    }

    @Test
    @Order(4)
    void aTopicThatStaysDeletedCancelsTheJob() {
        broker.deleteTopic(words.input());

        JsonNode status = job.awaitPhase("Cancelled");
        assertThat(status.path("reason").asText()).isEqualTo("TopicDeleted");
        assertThat(status.path("message").asText()).contains(words.input());
        eventually(() -> assertThat(job.workers()).isEmpty());
        job.deleteLeavingSavepoints();
    }

    @Test
    @Order(5)
    void aStartingOffsetInTheFuturePausesTheJob() {
        WordCount early = new WordCount(installation, "future").withTopics(1);
        early.send(17, 0);

        early.apply(early.sources("startingOffsets: '0:500'"));

        assertThat(early.job().awaitPause("OffsetOutOfRange")).contains(early.input(), "partition 0", "500", "17");
        early.job().discard();
    }

    /** The new topic gets more records than the old one had, so that the old offset is valid in it. */
    private void recreateTheTopic() {
        broker.deleteTopic(words.input());
        eventually(() -> broker.createTopic(words.input(), 1));
        words.send(2 * words.sent(), 0);
    }

    private void goOnFromTheNewTopic(int nonce) {
        assertThat(job.awaitPause("TopicRecreated")).contains(words.input(), "reset");
        assertThat(job.millrace("resume", "--skip").refusal()).contains("nothing to skip");

        job.edit("reset: {nonce: %d, to: earliest}".formatted(nonce));

        job.awaitSettled();
        words.awaitExactResults();
    }
}
