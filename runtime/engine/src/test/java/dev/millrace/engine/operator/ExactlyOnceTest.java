package dev.millrace.engine.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.harness.NaiveAggregation;
import dev.millrace.engine.harness.Plans;
import dev.millrace.engine.harness.RandomRows;
import dev.millrace.engine.harness.Simulation;
import dev.millrace.engine.plan.Aggregation;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The plainest aggregates, put through the {@link Simulation} and compared with a naive reference. */
class ExactlyOnceTest {
    @TempDir
    Path folder;

    /** More seeds search further: {@code -Dmillrace.seeds=200}. */
    static LongStream seeds() {
        return new Random(1).longs(Integer.getInteger("millrace.seeds", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachGroupEndsWithTheResultOfAllItsRows(long seed) {
        checkGroups(2, new Random(seed));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aGlobalAggregateEndsWithTheResultOfAllRows(long seed) {
        checkGroups(0, new Random(seed));
    }

    private void checkGroups(int keyCount, Random random) {
        Aggregation aggregation = RandomRows.everyCall(keyCount, 0);
        List<List<String>> input = RandomRows.partitions(random, 1 + random.nextInt(3), 200 + 200 * keyCount, 50);

        Simulation.Outcome outcome = Simulation.run(Plans.of(aggregation), input, random, folder);

        assertThat(outcome.lastLineOfEachKey()).isEqualTo(new NaiveAggregation(aggregation, 0, input).lines());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachWindowIsEmittedOnceWithTheRowsOfAllPartitions(long seed) {
        Random random = new Random(seed);
        Aggregation aggregation = RandomRows.everyCall(random.nextInt(3), 20 + random.nextInt(100));
        List<List<String>> input = RandomRows.partitions(random, 2 + random.nextInt(2), 400, 60);

        Simulation.Outcome outcome = Simulation.run(Plans.of(aggregation, 61), input, random, folder);

        assertThat(outcome.allLines()).isEqualTo(new NaiveAggregation(aggregation, 61, input).lines());
        assertThat(outcome.lateRows()).isZero();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theSameRowsAreLateWhereverBatchesEnd(long seed) {
        Random random = new Random(seed);
        Aggregation aggregation = RandomRows.everyCall(1, 30);
        List<List<String>> input = RandomRows.partitions(random, 1, 500, 80);
        NaiveAggregation expected = new NaiveAggregation(aggregation, 10, input);

        Simulation.Outcome outcome = Simulation.run(Plans.of(aggregation, 10), input, random, folder);

        assertThat(outcome.allLines()).isEqualTo(expected.lines());
        assertThat(outcome.lateRows()).isPositive().isEqualTo(expected.lateRows());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aWatermarkThatClosesManyWindowsAndLargeOnesCanBeInterruptedAtAnyStep(long seed) {
        Random random = new Random(seed);
        Aggregation aggregation = Plans.windowedCount(10);
        List<String> lines = IntStream.range(0, 12_000)
                .mapToObj(i -> "w" + random.nextInt(30_000) + "|" + (i % 50 == 0 ? random.nextInt(120) : 55))
                .toList();

        Simulation.Outcome outcome = Simulation.run(Plans.of(aggregation, 1000), List.of(lines), random, folder);

        assertThat(outcome.allLines()).isEqualTo(new NaiveAggregation(aggregation, 1000, List.of(lines)).lines());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void windowsOfWindowsLoseNothingBetweenTheirStages(long seed) {
        Random random = new Random(seed);
        List<List<String>> input = Stream.generate(() -> IntStream.range(0, 300)
                        .mapToObj(i -> "w" + random.nextInt(12) + "|" + (i + random.nextInt(20)))
                        .toList())
                .limit(2)
                .toList();

        Simulation.Outcome outcome = Simulation.run(Plans.rollUp(25, 100, 20), input, random, folder);

        assertThat(outcome.allLines()).isEqualTo(new NaiveAggregation(Plans.windowedCount(100), 20, input).lines());
        assertThat(outcome.lateRows()).isZero();
    }
}
