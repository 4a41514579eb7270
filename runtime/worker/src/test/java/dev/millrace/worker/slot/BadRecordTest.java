package dev.millrace.worker.slot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.TaskReport;
import org.junit.jupiter.api.Test;

class BadRecordTest {
    private static final BadRecord.Stop STOP = new BadRecord.Stop(
            0,
            10,
            5,
            new TaskReport.BadRecord(0, 10, "stage", "cause"),
            new Problem(Reason.TooManyBadRecords, "cause"));

    @Test
    void aTaskThatNeedsMoreStepsThanBeforeStillComesToItsStop() {
        assertThat(STOP.allowsStep(9, 7)).isTrue();
        assertThat(STOP.allowsStep(10, 4)).isTrue();
        assertThat(STOP.allowsStep(10, 5)).isFalse();
    }

    @Test
    void aStopIsVoidOnceACommitLiesBeyondIt() {
        assertThat(STOP.isPassedAt(9, 7)).isFalse();
        assertThat(STOP.isPassedAt(10, 5)).isFalse();
        assertThat(STOP.isPassedAt(10, 6)).isTrue();
        assertThat(STOP.isPassedAt(11, 5)).isTrue();
    }
}
