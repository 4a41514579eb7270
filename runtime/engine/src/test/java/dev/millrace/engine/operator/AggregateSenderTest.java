package dev.millrace.engine.operator;

import static dev.millrace.engine.harness.Plans.BIGINT;
import static dev.millrace.engine.harness.Plans.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.harness.Plans;
import dev.millrace.engine.harness.Rig;
import dev.millrace.engine.plan.Aggregate.Function;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameEntries;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregateSenderTest {
    private static final Aggregation EXTREMES = Plans.aggregation(
            Plans.fields(STRING, STRING, STRING),
            1,
            null,
            List.of(
                    Plans.call(Function.MIN, 1, STRING),
                    Plans.call(Function.MAX, 1, STRING),
                    Plans.call(Function.COUNT, 2, BIGINT)));

    @TempDir
    Path folder;

    @Test
    void keysThatRepeatAreSentOnce() {
        List<Frame> frames =
                send(Plans.wordCount(), Rig.ROOMY, IntStream.range(0, 50_000).mapToObj(i -> "w" + i % 100));

        assertThat(entries(frames, Frame.Kind.PARTIALS)).isEqualTo(100);
        assertThat(entries(frames, Frame.Kind.ROWS)).isZero();
    }

    @Test
    void combiningRestsWhileKeysDoNotRepeatAndThenTriesAgain() {
        int distinct = CombinerPayoff.TRIAL_ROWS + CombinerPayoff.FIRST_REST_ROWS;
        Stream<String> words = IntStream.range(0, distinct + 10_000).mapToObj(i -> "w" + Math.min(i, distinct));

        List<Frame> frames = send(Plans.wordCount(), Rig.ROOMY, words);

        assertThat(entries(frames, Frame.Kind.PARTIALS)).isEqualTo(CombinerPayoff.TRIAL_ROWS + 1);
        assertThat(entries(frames, Frame.Kind.ROWS)).isEqualTo(CombinerPayoff.FIRST_REST_ROWS + 1);
    }

    @Test
    void aCombinerSendsWhatItHoldsWhenItsMemoryIsUsedUp() {
        List<Frame> frames =
                send(Plans.wordCount(), 10_000, IntStream.range(0, 3000).mapToObj(i -> "w" + i % 1000));

        assertThat(entries(frames, Frame.Kind.PARTIALS)).isEqualTo(3000);
    }

    @Test
    void nothingIsCombinedWithoutMemory() {
        assertThat(entries(send(Plans.wordCount(), 0, Stream.of("a", "a")), Frame.Kind.ROWS))
                .isEqualTo(2);
    }

    @Test
    void rowsThatEachFitAFrameAreNotCombinedIntoOneThatDoesNot() {
        Stream<String> lines = Stream.of("a", "b").map(letter -> "k|" + letter.repeat(600_000) + "|c");

        assertThat(entries(send(EXTREMES, Rig.ROOMY, lines), Frame.Kind.ROWS)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, Rig.ROOMY})
    void aRowTooLargeForAFrameIsABadRow(long budget) {
        String huge = "x".repeat(Frame.MAX_BYTES);
        for (String line : List.of(huge + "|v|c", "k|" + huge + "|c")) {
            assertThatThrownBy(() -> send(EXTREMES, budget, Stream.of(line)))
                    .isInstanceOf(BadRowException.class)
                    .hasMessageContaining("a shuffle record holds 1000000");
        }
    }

    /** Pins the entries' bytes, which shuffles hold. */
    @Test
    void aRowTravelsAsItsKeyAndArgumentsAndAColumnThatIsOnlyCountedAsOneByte() {
        Frame frame = send(EXTREMES, 0, Stream.of("k|v|" + "x".repeat(Frame.MAX_BYTES)))
                .get(0);

        assertThat(HexFormat.of().formatHex(frame.bytes(), frame.body(), frame.bytes().length))
                .isEqualTo("0604" + "02026b" + "020276" + "01");
    }

    private List<Frame> send(Aggregation aggregation, long budget, Stream<String> lines) {
        try (Rig rig = new Rig(Plans.of(aggregation), folder)) {
            return rig.frames(budget, lines.toList()).stream().map(Frame::parse).toList();
        }
    }

    private static int entries(List<Frame> frames, Frame.Kind kind) {
        int count = 0;
        for (Frame frame : frames) {
            FrameEntries entries = new FrameEntries(frame);
            for (; frame.kind() == kind && entries.hasNext(); entries.next()) {
                count++;
            }
        }
        return count;
    }
}
