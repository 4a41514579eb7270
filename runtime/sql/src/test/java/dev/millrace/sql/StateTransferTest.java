package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.Source;
import dev.millrace.crd.job.Step;
import dev.millrace.engine.harness.Recorder;
import dev.millrace.engine.harness.Rig;
import dev.millrace.engine.harness.Simulation;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.sql.query.Terms;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs that are drained halfway, and go on with other partitions or another query. Set {@code millrace.seeds} to try more seeds. */
class StateTransferTest {
    private static final int SEEDS = Integer.getInteger("millrace.seeds", 1);
    private static final int LINES = 90;

    /** The rows with a lower id come before the edit. Queries call it CUT. */
    private static final int CUT = 1040;

    @TempDir
    Path folder;

    private record Line(String source, String text) {
        boolean isEarly() {
            return Long.parseLong(text.substring(0, text.indexOf('|'))) < CUT;
        }
    }

    private static List<Line> lines(Random random, int disorderMillis) {
        Map<String, List<List<String>>> input = Streams.random(random, 1, LINES, disorderMillis);
        return IntStream.range(0, LINES)
                .boxed()
                .flatMap(i -> input.keySet().stream()
                        .map(source -> new Line(source, input.get(source).get(0).get(i))))
                .toList();
    }

    private static void feed(EditedJob job, List<Line> lines) {
        lines.forEach(line -> job.feed(line.source(), line.text()));
    }

    private Simulation.Outcome undisturbed(JobPlan plan, List<Line> lines) throws IOException {
        try (EditedJob job = new EditedJob(plan, 1, Rig.ROOMY, folder)) {
            feed(job, lines);
            return job.finish();
        }
    }

    static Stream<Arguments> operators() throws IOException {
        var processor = new OperatorSimulationTest.Job(
                "processor", true, ProcessorSimulationTest.plan(true, "SELECT id, n FROM sorted"));
        return Stream.concat(OperatorSimulationTest.jobs().stream(), Stream.of(processor))
                .flatMap(job -> IntStream.range(0, SEEDS)
                        .mapToObj(seed -> Arguments.of(job, job.name().hashCode() + seed)));
    }

    @ParameterizedTest
    @MethodSource("operators")
    void everyOperatorGoesOnWithOtherPartitions(OperatorSimulationTest.Job query, long seed) throws IOException {
        Random random = new Random(seed);
        List<Line> lines = lines(random, 3 * Streams.DELAY_MILLIS);
        JobPlan plan = query.plan();
        Simulation.Outcome expected = undisturbed(plan, lines);

        // Between two and three partitions, either way, parts are both split and merged.
        int partitions = 2 + random.nextInt(2);
        try (EditedJob job = new EditedJob(plan, partitions, Rig.ROOMY, folder)) {
            feed(job, lines.subList(0, LINES));
            job.edit(plan, 5 - partitions);
            feed(job, lines.subList(LINES, lines.size()));
            Simulation.Outcome outcome = job.finish();

            assertThat(Streams.rows(plan, outcome)).isNotEmpty().isEqualTo(Streams.rows(plan, expected));
            assertThat(outcome.lateRows()).isEqualTo(expected.lateRows());
        }
    }

    static Stream<Arguments> edits() throws IOException {
        return Edit.all().stream()
                .filter(edit -> edit.expected() != null)
                .flatMap(edit -> IntStream.range(0, SEEDS)
                        .mapToObj(seed -> Arguments.of(edit, edit.name().hashCode() + seed)));
    }

    /** The expectation is a query that runs from the start, and tells the rows before the edit from those after it. */
    @ParameterizedTest
    @MethodSource("edits")
    void anEditedJobGivesWhatItsVerdictPromises(Edit edit, long seed) throws IOException {
        Random random = new Random(seed);
        Map<Boolean, List<Line>> halves =
                lines(random, Streams.DELAY_MILLIS - 1).stream().collect(Collectors.partitioningBy(Line::isEarly));
        List<Line> late = halves.get(false);
        JobPlan after = edit.planAfter();
        Simulation.Outcome expected = undisturbed(edit.planExpected(CUT), Terms.concat(halves.get(true), late));

        try (EditedJob job = new EditedJob(edit.planBefore(), 1 + random.nextInt(2), Rig.ROOMY, folder)) {
            feed(job, halves.get(true));
            job.edit(after, 1);
            feed(job, late);

            assertThat(Streams.rows(after, job.finish())).isNotEmpty().isEqualTo(Streams.rows(after, expected));
        }
    }

    @Test
    void aggregatesKeepTheirOwnHistoriesThroughSeveralEditsAndBothForms() throws IOException {
        List<String> queries = List.of(
                "SELECT k, SUM(n) AS total FROM lefts GROUP BY k",
                "SELECT k, MIN(n), SUM(n) AS total FROM lefts GROUP BY k",
                "SELECT k, AVG(n), SUM(n) AS total, MIN(n) FROM lefts GROUP BY k HAVING COUNT(*) > 0",
                "SELECT k, COUNT(n), MIN(n), AVG(n), SUM(n) AS total FROM lefts GROUP BY k",
                "SELECT k, COUNT(n), MIN(n), AVG(n), SUM(CAST(n AS BIGINT)) AS total FROM lefts GROUP BY k");
        List<Integer> values = List.of(1, 4, 10, 20, Integer.MAX_VALUE);
        List<String> results = new ArrayList<>();
        try (EditedJob job = new EditedJob(Streams.plan(queries.get(0), List.of("k"), null), 1, Rig.ROOMY, folder)) {
            for (int i = 0; i < queries.size(); i++) {
                JobPlan plan = Streams.plan(queries.get(i), List.of("k"), null);
                job.edit(plan, 1);
                job.edit(plan, 2);
                job.feed("lefts", "1|a|" + values.get(i) + "|null|null|null|0");
                results.addAll(job.takeLines());
            }
        }
        assertThat(results).containsExactly("a|1", "a|4|5", "a|10|15|4", "a|1|4|15|35", "a|2|4|715827892|2147483682");
    }

    @Test
    void aColumnThatWasDroppedInPlaceDoesNotComeBackAsAnother() throws IOException {
        String sql =
                "SELECT a.id, %s FROM (SELECT id, k, %s AS v FROM lefts) a JOIN (SELECT k FROM rights) b ON a.k = b.k";
        try (EditedJob job =
                new EditedJob(Streams.plan(sql.formatted("v", "n"), List.of(), null), 1, Rig.ROOMY, folder)) {
            job.feed("lefts", "1|a|7|null|null|xyz|0");
            job.edit(Streams.plan(sql.formatted("0", "n"), List.of(), null), 1);
            job.feed("lefts", "2|a|8|null|null|xyz|0");
            job.edit(Streams.plan(sql.formatted("v", "CHAR_LENGTH(s)"), List.of(), null), 1);
            job.feed("lefts", "3|a|9|null|null|xyz|0");
            job.feed("rights", "4|a|0|null|null|null|0");

            assertThat(job.takeLines()).containsExactlyInAnyOrder("1|null", "2|null", "3|3");
        }
    }

    @Test
    void anotherProcessorClassFindsTheStateAndTheTimers() throws IOException {
        try (EditedJob job = new EditedJob(processing(Sorter.class), 1, Rig.ROOMY, folder)) {
            job.feed("lefts", "1|a|0");
            job.feed("lefts", "2|a|10000");
            assertThat(job.takeLines()).containsExactly("1|1");
            job.edit(processing(Tally.class), 2);
            job.feed("lefts", "3|a|20000");

            assertThat(job.takeLines()).containsExactlyInAnyOrder("3|101", "10000|null");
        }
    }

    private static JobPlan processing(Class<?> code) {
        var process = new Step.Process(
                "lefts",
                List.of("k"),
                code.getName(),
                Map.of(),
                Jobs.source("counted", "id BIGINT; n BIGINT").columns(),
                true);
        return Jobs.plan(Jobs.withCode(stepped(process, "SELECT id, n FROM step"), List.of()), code);
    }

    private static JobDefinition stepped(Step.Body body, String sql) {
        Source lefts = Jobs.watermarked(Jobs.source("lefts", "id BIGINT; k STRING; ts TIMESTAMP"), "ts");
        return Jobs.job(
                ZoneOffset.UTC, List.of(lefts), List.of(new Step("step", body, null)), null, Jobs.sink("out", sql));
    }

    @Test
    void aDeduplicationKeepsItsKeysUnderAnotherDistance() throws IOException {
        Function<Integer, JobPlan> plan = seconds -> Jobs.plan(stepped(
                new Step.Deduplicate("lefts", List.of("k"), Duration.ofSeconds(seconds)), "SELECT id FROM step"));
        try (EditedJob job = new EditedJob(plan.apply(1), 1, Rig.ROOMY, folder)) {
            job.feed("lefts", "1|a|0");
            job.edit(plan.apply(3), 1);
            job.feed("lefts", "2|a|2000");
            job.feed("lefts", "3|a|4000");
            job.edit(plan.apply(1), 1);
            job.feed("lefts", "4|a|4500");
            job.feed("lefts", "5|a|5500");

            assertThat(job.takeLines()).containsExactly("1", "3", "5");
        }
    }

    @Test
    void aSumThatWasAddedLaterIsStillKeptFromOverflowing() throws IOException {
        try (EditedJob job = new EditedJob(
                Streams.plan("SELECT k, MIN(n) FROM lefts GROUP BY k", List.of("k"), null), 1, Rig.ROOMY, folder)) {
            job.feed("lefts", "1|a|" + Integer.MAX_VALUE + "|null|null|null|0");
            job.edit(Streams.plan("SELECT k, MIN(n), SUM(n) FROM lefts GROUP BY k", List.of("k"), null), 1);
            job.feed("lefts", "1|a|" + Integer.MAX_VALUE + "|null|null|null|0");

            assertThat(job.takeLines()).last().isEqualTo("a|2147483647|2147483647");
            assertThatThrownBy(() -> job.feed("lefts", "1|a|1|null|null|null|0"))
                    .hasMessageContaining("SUM(n) overflows");
        }
    }

    /** Each query gives another line for the second row if it has forgotten the first. The edit comes 5 s after the first. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            k;  SELECT k, COUNT(*) FROM lefts GROUP BY k
            k;  SELECT k, SUM(c) FROM (SELECT k, COUNT(*) AS c FROM lefts GROUP BY k, id) GROUP BY k
            ;   SELECT DISTINCT k FROM lefts
            ;   SELECT id FROM lefts QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts) = 1
            ;   SELECT a.id, b.id AS other FROM lefts a JOIN lefts b ON a.k = b.k
            k;  SELECT a.k, a.id FROM lefts a LEFT JOIN lefts b ON a.k = b.k AND a.id > b.id WHERE b.id IS NULL
            k;  SELECT k, id FROM lefts QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY id) = 1
            k;  SELECT k, id FROM (SELECT k, id, COUNT(*) AS c FROM lefts GROUP BY k, id) QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY id) = 1
            ;   SELECT COUNT(*) OVER (PARTITION BY k ORDER BY PROCTIME()) FROM lefts
            """)
    void aTtlThatIsSetChangedOrRemovedAppliesToOldState(String key, String sql) throws IOException {
        Function<Integer, JobPlan> plan = seconds -> Streams.plan(
                sql, key == null ? List.of() : List.of(key), seconds == 0 ? null : Duration.ofSeconds(seconds));
        JobPlan lasting = plan.apply(0);
        JobPlan ten = plan.apply(10);
        JobPlan twenty = plan.apply(20);
        List<String> remembered = secondResults(twenty, twenty, 1);
        List<String> forgotten = secondResults(ten, ten, 6);

        assertThat(forgotten).isNotEqualTo(remembered);
        assertThat(secondResults(lasting, ten, 1)).isEqualTo(remembered);
        assertThat(secondResults(lasting, ten, 11)).isEqualTo(forgotten);
        assertThat(secondResults(twenty, ten, 6)).isEqualTo(forgotten);
        assertThat(secondResults(ten, twenty, 14)).isEqualTo(remembered);
        assertThat(secondResults(ten, lasting, 100)).isEqualTo(remembered);
    }

    private List<String> secondResults(JobPlan before, JobPlan after, int secondsAfterTheEdit) throws IOException {
        try (EditedJob job = new EditedJob(before, 1, Rig.ROOMY, folder)) {
            job.feed("lefts", "1|a|1|null|null|null|0");
            job.feed("lefts", "0|b|1|null|null|null|100");
            job.pass(5000);
            if (!before.equals(after)) {
                job.edit(after, 1);
            }
            job.pass(1000L * secondsAfterTheEdit);
            job.takeLines();
            job.feed("lefts", "2|a|1|null|null|null|200");
            return job.finish().results().stream()
                    .map(Recorder.Result::line)
                    .filter(Objects::nonNull)
                    .sorted()
                    .toList();
        }
    }

    @Test
    void aTaskFetchesOnlyThePartsThatHoldItsKeysAndWritesThemInSeveralFiles() throws IOException {
        JobPlan plan = Streams.plan(
                "SELECT s FROM lefts QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY ts) = 1", List.of(), null);
        String text = "x".repeat(2000);
        try (EditedJob job = new EditedJob(plan, 4, 100_000, folder)) {
            IntStream.range(0, 400).forEach(id -> job.feed("lefts", id + "|a|1|null|null|" + text + id + "|0"));
            job.edit(plan, 3);

            assertThat(job.fetched())
                    .map(part -> part.substring(part.length() - 1))
                    .containsExactly("0", "1", "1", "2", "2", "3");
            assertThat(job.finish().allLines()).hasSize(400).doesNotHaveDuplicates();
        }
    }
}
