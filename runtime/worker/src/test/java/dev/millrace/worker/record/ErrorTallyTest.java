package dev.millrace.worker.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connectors.kafka.Position;
import org.junit.jupiter.api.Test;

class ErrorTallyTest {
    private static final ErrorTally BLOCKED = new ErrorTally(7, 8, new ErrorTally.Window(1, 20, 3), true, 41, 2);

    /** The text is what releases have stored, and never changes. */
    @Test
    void isStoredInVersion2OfTheCommitMetadata() {
        String stored = """
                {"version":2,"epoch":0,"facts":{"watermark":1,"idle":false,"barrier":0,"steps":0,"lateRows":0,"futureRows":0,"tombstones":0},\
                "checkpoints":[],"checkpointed":false,\
                "errors":{"bad":7,"skipped":8,"window":{"restartNonce":1,"records":20,"bad":3},"blocked":true,"blockedAt":41,"pardons":2},\
                "closed":false}""";

        assertThat(CommitMetadata.of(new Position(41, stored), "t", 0).errors()).isEqualTo(BLOCKED);
    }

    @Test
    void onlyABlockedTaskIsPardonedAndOnlyOnce() {
        assertThat(BLOCKED.pardon().pardon().pardons()).isEqualTo(3);
        assertThat(ErrorTally.NONE.pardon()).isEqualTo(ErrorTally.NONE);
    }
}
