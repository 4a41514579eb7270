package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.Source;
import dev.millrace.crd.job.Step;
import dev.millrace.crd.job.UserFunction;
import dev.millrace.engine.harness.Simulation;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.testkit.Python;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A deterministic processor, and a batched function of its results, under all that {@link OperatorSimulationTest} does. */
class ProcessorSimulationTest {
    private static final int LINES = 300;

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("millrace.seeds", 2));
    }

    @ParameterizedTest
    @EnabledIf(Python.INSTALLED)
    @MethodSource("seeds")
    void givesTheUninterruptedResult(int seed) {
        Random random = new Random(seed);
        JobPlan plan = plan(false, "SELECT id, twice(n) AS m, ts FROM sorted");
        Map<String, List<List<String>>> input =
                Streams.random(random, 1 + random.nextInt(3), LINES, Streams.DELAY_MILLIS - 1);

        Simulation.Outcome outcome = Simulation.run(plan, input, random, folder);

        assertThat(outcome.allLines())
                .hasSize(LINES)
                .isEqualTo(Streams.undisturbed(plan, Streams.inOrder(input)).allLines());
    }

    /** The simulation compares each task with an undisturbed one on the same log. */
    @ParameterizedTest
    @MethodSource("seeds")
    void theClocksTimersAndTtlsFollowFromTheLog(int seed) {
        Random random = new Random(seed);

        Simulation.Outcome outcome = Simulation.run(
                plan(true, "SELECT id, n FROM sorted"),
                Streams.random(random, 2, LINES, Streams.DELAY_MILLIS - 1),
                random,
                folder);

        assertThat(outcome.allLines()).hasSizeGreaterThan(LINES);
    }

    static JobPlan plan(boolean clocked, String sql) {
        Source lefts = Jobs.watermarked(
                Jobs.source("lefts", "id BIGINT; k STRING; n INT; d DOUBLE; w DECIMAL(30,4); s STRING; ts TIMESTAMP"),
                new Source.Watermark("ts", Duration.ofMillis(Streams.DELAY_MILLIS), null, Duration.ofHours(1)));
        var process = new Step.Process(
                "lefts",
                List.of("k"),
                Sorter.class.getName(),
                Map.of("clocked", String.valueOf(clocked)),
                Jobs.source("sorted", "id BIGINT; n BIGINT; ts TIMESTAMP").columns(),
                true);
        List<UserFunction> functions = clocked
                ? List.of()
                : List.of(
                        new UserFunction.Python("twice", "def twice(n): return 2 * n", List.of("BIGINT"), "BIGINT", 3));
        JobDefinition job = Jobs.job(
                ZoneOffset.UTC,
                List.of(lefts),
                List.of(new Step("sorted", process, null)),
                null,
                Jobs.sink("out", sql));
        return Jobs.plan(Jobs.withCode(job, functions), Sorter.class);
    }
}
