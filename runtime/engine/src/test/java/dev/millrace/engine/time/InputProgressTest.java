package dev.millrace.engine.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.UnreadableException;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.shuffle.Frame;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each frame is followed by a restore, so every rule is also shown to survive one. */
class InputProgressTest {
    private static final long IDLE_AFTER = 30_000;

    private List<String> upstream = List.of("a");
    private InputProgress progress = new InputProgress(upstream);
    private int partitions = 2;
    private long clock;

    @Test
    void theWatermarkIsTheLowestOfAllInputs() {
        watermark(0, 50);
        assertThat(progress.watermark()).isEqualTo(Watermarks.NONE);
        assertThat(progress.holder()).isEqualTo("a-1");

        watermark(1, 70);
        assertThat(progress.watermark()).isEqualTo(50);
        assertThat(progress.holder()).isEqualTo("a-0");

        watermark(0, 90);
        assertThat(progress.watermark()).isEqualTo(70);
    }

    @Test
    void aStageThatHasNotSpokenHoldsTheWatermark() {
        upstream = List.of("a", "b");
        progress = new InputProgress(upstream);
        watermark(0, 50);
        watermark(1, 50);
        assertThat(progress.holder()).isEqualTo("b-0");

        observe("b", 0, 1, Frame.Kind.WATERMARK, 40);
        assertThat(progress.watermark()).isEqualTo(40);
    }

    @Test
    void aNewInputHoldsTheWatermarkUntilItSpeaksAndNeverMovesItBack() {
        watermark(0, 50);
        watermark(1, 50);
        partitions = 3;
        watermark(0, 90);
        watermark(1, 90);
        assertThat(progress.watermark()).isEqualTo(50);

        watermark(2, 10);
        assertThat(progress.watermark()).isEqualTo(50);
        watermark(2, 80);
        assertThat(progress.watermark()).isEqualTo(80);
    }

    @Test
    void anIdleInputHoldsNothingUntilItSendsARow() {
        watermark(0, 50);
        idle(1, IDLE_AFTER);
        assertThat(progress.watermark()).isEqualTo(50);

        rows(1);
        watermark(0, 90);
        assertThat(progress.watermark()).isEqualTo(50);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void whenAllAreIdleTimeStandsAtTheHighestWhicheverWentFirst(int first) {
        watermark(0, 50);
        watermark(1, 70);
        idle(first, IDLE_AFTER);
        idle(1 - first, IDLE_AFTER);

        assertThat(progress.allIdle()).isTrue();
        assertThat(progress.watermark()).isEqualTo(70);
        assertThat(progress.holder()).isNull();
    }

    @Test
    void afterAllWereIdleTheFirstToWakeWaitsForTheOthersByItsOwnClock() {
        allIdleAt(50, IDLE_AFTER);
        watermark(0, 500);
        clock += IDLE_AFTER - 1;
        watermark(0, 600);
        assertThat(progress.watermark()).isEqualTo(50);
        assertThat(progress.holder()).isEqualTo("a-1");

        clock++;
        watermark(0, 600);
        assertThat(progress.watermark()).isEqualTo(600);
    }

    @Test
    void theWaitEndsOnceAllHaveWoken() {
        allIdleAt(50, IDLE_AFTER);
        watermark(0, 500);
        watermark(1, 80);

        assertThat(progress.watermark()).isEqualTo(80);
    }

    @Test
    void theWaitFollowsTheLastIdleMarksAndNotALongerSettingBeforeThem() {
        allIdleAt(50, 100 * IDLE_AFTER);
        allIdleAt(60, IDLE_AFTER);
        watermark(0, 500);
        clock += IDLE_AFTER;
        watermark(0, 500);

        assertThat(progress.watermark()).isEqualTo(500);
    }

    @Test
    void aBarrierIsDueOnceAllHaveSentItAndOnlyOnce() {
        barrier(0, 4);
        assertThat(progress.isBarrierDue()).isFalse();
        barrier(1, 4);
        assertThat(progress.isBarrierDue()).isTrue();

        assertThat(progress.passBarrier()).isEqualTo(4);
        barrier(1, 4);
        assertThat(progress.isBarrierDue()).isFalse();
    }

    @Test
    void aNewerBarrierReplacesOneThatWasNotFinished() {
        barrier(0, 4);
        barrier(1, 5);
        assertThat(progress.isBarrierDue()).isFalse();

        barrier(0, 5);
        assertThat(progress.isBarrierDue()).isTrue();
        assertThat(progress.passBarrier()).isEqualTo(5);
    }

    @Test
    void aBarrierDoesNotWaitForAPartitionThatCameAfterItsCount() {
        observe("a", 0, 3, Frame.Kind.WATERMARK, 50);
        barrier(0, 4);
        barrier(1, 4);

        assertThat(progress.isBarrierDue()).isTrue();
    }

    @Test
    void aBarrierEndsTheWaitAndClearsIdleMarks() {
        allIdleAt(50, IDLE_AFTER);
        watermark(0, 500);
        barrier(1, 4);
        barrier(0, 4);
        assertThat(progress.watermark()).isEqualTo(500);

        progress.passBarrier();
        watermark(0, 900);
        assertThat(progress.watermark()).isEqualTo(500);
    }

    @Test
    void anIdleMarkAndABarrierThatAreSentAgainLeaveTheInputHoldingTheWatermark() {
        watermark(0, 50);
        idle(1, IDLE_AFTER);
        barrier(1, 4);
        barrier(0, 4);
        progress.passBarrier();

        idle(1, IDLE_AFTER);
        barrier(1, 4);
        watermark(0, 900);

        assertThat(progress.watermark()).isEqualTo(50);
    }

    @Test
    void anIdleMarkBehindTheBarrierStays() {
        barrier(1, 4);
        idle(1, IDLE_AFTER);
        barrier(0, 4);
        progress.passBarrier();
        watermark(0, 900);

        assertThat(progress.watermark()).isEqualTo(900);
    }

    @Test
    void aFrameOfAnUnknownStageIsRefused() {
        assertThatThrownBy(() -> observe("stranger", 0, 1, Frame.Kind.ROWS, 0))
                .isInstanceOf(UnreadableException.class)
                .hasMessageContaining("stranger");
    }

    private void allIdleAt(long watermark, long idleAfter) {
        watermark(0, watermark);
        watermark(1, watermark);
        idle(0, idleAfter);
        idle(1, idleAfter);
        clock += 1_000_000;
    }

    private void rows(int partition) {
        observe("a", partition, partitions, Frame.Kind.ROWS, 0);
    }

    private void watermark(int partition, long time) {
        observe("a", partition, partitions, Frame.Kind.WATERMARK, time);
    }

    private void idle(int partition, long idleAfter) {
        observe("a", partition, partitions, Frame.Kind.IDLE, idleAfter);
    }

    private void barrier(int partition, long id) {
        observe("a", partition, partitions, Frame.Kind.BARRIER, id);
    }

    private void observe(String stage, int partition, int count, Frame.Kind kind, long value) {
        progress.observe(new Frame(kind, new Frame.Sender(stage, partition, count, 1), clock, value, new byte[0], 0));
        ByteSink stored = new ByteSink(64);
        progress.write(stored);
        progress = new InputProgress(upstream);
        progress.read(new BinaryReader().wrap(stored.toArray(), 0));
    }
}
