package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.harness.Recorder;
import dev.millrace.engine.harness.TextCodecs;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.plan.Surroundings;
import dev.millrace.engine.preview.InMemoryJob;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that mean the same, but that other operators run, give the same rows. Some rows are late for some windows. */
class EquivalenceTest {
    private static final String CALLS = "COUNT(*), COUNT(s), SUM(n), AVG(d), SUM(w), MIN(s), MAX(w), MAX(d)";
    private static final String COLLECTING =
            CALLS + ", COUNT(DISTINCT s), SUM(DISTINCT n), FIRST_VALUE(s), LAST_VALUE(n), LISTAGG(s)";

    /** A filter on a bound makes the rows carry their windows, and each window a key of its own. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "HOP(TABLE lefts, DESCRIPTOR(ts), INTERVAL '0.005' SECOND, INTERVAL '0.03' SECOND)",
                "HOP(TABLE lefts, DESCRIPTOR(ts), INTERVAL '0.01' SECOND, INTERVAL '0.02' SECOND, INTERVAL '0.003' SECOND)",
                "CUMULATE(TABLE lefts, DESCRIPTOR(ts), INTERVAL '0.01' SECOND, INTERVAL '0.05' SECOND, INTERVAL '-0.007' SECOND)",
                "SESSION(TABLE lefts PARTITION BY k, DESCRIPTOR(ts), INTERVAL '0.009' SECOND)"
            })
    void windowsThatTheOperatorKeepsAreThoseThatRowsCarry(String windows) {
        for (String calls : List.of(CALLS, COLLECTING)) {
            String sql = "SELECT k, window_start, window_end, " + calls + " FROM TABLE(" + windows
                    + ") %s GROUP BY k, window_start, window_end";
            assertSame(
                    sql.formatted(""),
                    sql.formatted("WHERE window_start IS NOT NULL"),
                    List.of(),
                    4 * Streams.DELAY_MILLIS);
        }
    }

    @Test
    void retractionsLeaveWhatTheFinalRowsAloneWouldGive() {
        String calls = CALLS + ", COUNT(DISTINCT s), SUM(DISTINCT n)";
        String last =
                "(SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY MOD(id, 40)%s ORDER BY ts DESC) AS r FROM %s) WHERE r = 1)";
        String allTime = "TABLE(TUMBLE(TABLE lefts, DESCRIPTOR(ts), INTERVAL '1' DAY, INTERVAL '1' HOUR))";
        assertSame(
                "SELECT k, " + calls + " FROM " + last.formatted("", "lefts") + " GROUP BY k",
                "SELECT k, " + calls + " FROM " + last.formatted(", window_start, window_end", allTime) + " GROUP BY k",
                List.of("k"),
                0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"INNER", "LEFT", "RIGHT", "FULL"})
    void anIntervalJoinEndsAsTheRegularOneWithTheSameCondition(String type) {
        String sql = "SELECT a.id AS x, b.id AS y, a.s FROM lefts a " + type
                + " JOIN rights b ON a.k = b.k AND a.n <> b.n AND a.d > -50"
                + " AND b.ts > %1$s - INTERVAL '0.004' SECOND AND %1$s + INTERVAL '0.011' SECOND >= b.ts";
        assertSame(sql.formatted("a.ts"), sql.formatted("COALESCE(a.ts)"), List.of("x", "y"), Streams.DELAY_MILLIS - 1);
    }

    @Test
    void aStageWithoutWindowsChangesNothingAboutWhichRowsAreLateAfterIt() {
        JobPlan plan = Streams.plan(
                "WITH firsts AS (SELECT DISTINCT id, ts FROM lefts) SELECT COUNT(*)"
                        + " FROM TABLE(TUMBLE(TABLE firsts, DESCRIPTOR(ts), INTERVAL '1' SECOND)) GROUP BY window_start, window_end",
                List.of(),
                null);
        try (InMemoryJob job = new InMemoryJob(
                plan, new TextCodecs(), Surroundings.of(InstantSource.system()), new Recorder()::sink)) {
            Stream.of(100, 5000, 200).forEach(time -> job.feed("lefts", TextCodecs.bytes(time + "|k|1|1|1|s|" + time)));
            job.finish();

            assertThat(job.lateRows()).isOne();
        }
    }

    @Test
    void aRangeOfRowsIsASelfJoin() {
        assertSame(
                "SELECT id, COUNT(*) OVER w, MIN(s) OVER w, SUM(w) OVER w, COUNT(DISTINCT n) OVER w FROM lefts WHERE k IS NOT NULL"
                        + " WINDOW w AS (PARTITION BY k ORDER BY ts RANGE INTERVAL '0.02' SECOND PRECEDING)",
                "SELECT a.id, COUNT(*), MIN(b.s), SUM(b.w), COUNT(DISTINCT b.n) FROM lefts a, lefts b"
                        + " WHERE a.k = b.k AND b.ts BETWEEN a.ts - INTERVAL '0.02' SECOND AND a.ts GROUP BY a.id",
                List.of("id"),
                Streams.DELAY_MILLIS - 1);
    }

    private static void assertSame(String first, String second, List<String> key, int disorderMillis) {
        JobPlan plan = Streams.plan(first, key, null);
        JobPlan other = Streams.plan(second, key, null);
        assertThat(shapes(plan)).isNotEqualTo(shapes(other));
        for (int seed = 0; seed < 3; seed++) {
            Map<String, List<String>> input = new TreeMap<>();
            Streams.random(new Random(seed), 1, 300, disorderMillis)
                    .forEach((source, partitions) -> input.put(source, partitions.get(0)));
            assertThat(Streams.rows(plan, Streams.undisturbed(plan, input)))
                    .hasSizeGreaterThan(3)
                    .isEqualTo(Streams.rows(other, Streams.undisturbed(other, input)));
        }
    }

    private static List<String> shapes(JobPlan plan) {
        return plan.stages().stream()
                .filter(StatefulStage.class::isInstance)
                .map(stage -> ((StatefulStage) stage).shape())
                .toList();
    }
}
