package dev.millrace.sql;

import static dev.millrace.sql.Jobs.sink;
import static dev.millrace.sql.LenientRun.job;
import static dev.millrace.sql.LenientRun.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.Step;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A row that fails leaves no trace, and a result that fails spoils no other. */
class BadRowsTest {
    private static final long MAX = Long.MAX_VALUE;
    private static final int ONE_BATCH = Integer.MAX_VALUE;
    private static final String TUMBLE = "TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND))";
    private static final String HOP = "TABLE(HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '20' SECOND))";
    private static final String SESSION = "TABLE(SESSION(TABLE t PARTITION BY k, DESCRIPTOR(ts), INTERVAL '5' SECOND))";
    private static final String BY_WINDOW = " GROUP BY k, window_start, window_end";

    @Test
    void aRecordThatFailsAtItsLastOutputReachesNoSinkShuffleCombinerOrWatermark() {
        JobDefinition job = job(
                sink("copies", "SELECT k, n FROM t"),
                sink("counts", "SELECT k, COUNT(*) AS c, MAX(note) AS m FROM " + TUMBLE + BY_WINDOW),
                sink("firsts", "SELECT DISTINCT k FROM t"),
                sink("notes", "SELECT note FROM t"),
                sink("shares", "SELECT 10 / item AS share FROM t CROSS JOIN UNNEST(items) AS u(item)"));
        String later = row("z", 1, 50);
        List<String> bad = List.of(
                "{\"k\":",
                "{\"k\":\"z\"}",
                later.replace("}", ",\"items\":[1,2,0]}"),
                later.replace("\"x\"", '"' + "x".repeat(LenientRun.MAX_RECORD_BYTES) + '"'));
        List<String> good = List.of(row("a", 1, 1), row("a", 2, 2).replace("}", ",\"items\":[5]}"));
        List<String> mixed = Stream.of(good.subList(0, 1), bad, good.subList(1, 2))
                .flatMap(List::stream)
                .toList();

        LenientRun run = LenientRun.of(job, ONE_BATCH, mixed);

        assertThat(run.bad).isEqualTo(bad);
        assertThat(run.written).hasSize(7).isEqualTo(LenientRun.of(job, ONE_BATCH, good).written);
    }

    @Test
    void aRecordWithOneRowForEachOutputIsLeftOutOfAllWhicheverFails() {
        JobDefinition job = job(
                sink("shares", "SELECT 10 / n AS share FROM t"),
                sink("first", "SELECT k, SUM(10 / (n - 1)) AS s FROM t GROUP BY k", "k"),
                sink("second", "SELECT k, SUM(10 / (n - 2)) AS s FROM t GROUP BY k", "k"));
        List<String> records = List.of(row("a", 0, 1), row("a", 3, 1), row("a", 1, 1), row("a", 2, 1), row("a", 4, 1));

        LenientRun run = LenientRun.of(job, ONE_BATCH, records);

        assertThat(run.bad).hasSize(3);
        assertThat(run.written)
                .containsExactlyInAnyOrder(
                        "shares {\"share\":3}",
                        "shares {\"share\":2}",
                        "first {\"k\":\"a\",\"s\":8}",
                        "second {\"k\":\"a\",\"s\":15}");
    }

    @Test
    void aRecordThatMakesTooMuchToHoldIsStillAllOrNothing() {
        JobDefinition job =
                job(sink("out", "SELECT COUNT(10 / item) AS c FROM t CROSS JOIN UNNEST(items) AS u(item)", "c"));
        String many = row("a", 1, 1).replace("}", ",\"items\":[" + "1,".repeat(69_999));

        LenientRun run = LenientRun.of(job, ONE_BATCH, List.of(many + "0]}", many + "1]}"));

        assertThat(run.bad).hasSize(1);
        assertThat(run.written).containsExactly("out {\"c\":70000}");
    }

    static Stream<String> sums() {
        String others =
                "COUNT(DISTINCT n) AS a, MIN(n) AS b, MAX(note) AS c, AVG(CAST(n AS DOUBLE)) AS d, LISTAGG(note) AS e, AVG(n) AS f, AVG(CAST(n AS DECIMAL(30))) AS g, ";
        return Stream.of(
                "SELECT k, MIN(n) AS m, SUM(n) AS s FROM t GROUP BY k",
                "SELECT k, SUM(n) AS s FROM t GROUP BY k HAVING COUNT(*) > 0",
                "SELECT k, " + others + "SUM(n) AS s FROM t GROUP BY k",
                "SELECT k, SUM(n) AS s FROM " + TUMBLE + BY_WINDOW,
                "SELECT k, SUM(n) AS s FROM " + HOP + BY_WINDOW,
                "SELECT k, SUM(n) AS s FROM " + SESSION + BY_WINDOW,
                "SELECT k, SUM(n) OVER (PARTITION BY k ORDER BY ts) AS s FROM t",
                "SELECT k, SUM(n) OVER (PARTITION BY k ORDER BY ts ROWS UNBOUNDED PRECEDING) AS s FROM t");
    }

    @ParameterizedTest
    @MethodSource("sums")
    void onlyTheRowsThatOverflowASumAreLeftOut(String sql) {
        JobDefinition job = job(sink("out", sql, "k"));
        List<String> all = List.of(
                row("a", 1, 1),
                row("a", 2, 2),
                row("a", MAX, 3),
                row("a", MAX - 10, 4),
                row("a", 8, 5),
                row("a", 7, 6));
        List<String> good = List.of(all.get(0), all.get(1), all.get(3), all.get(5));
        for (int batch : List.of(1, ONE_BATCH)) {
            LenientRun run = LenientRun.of(job, batch, all);

            assertThat(run.bad).hasSize(2).allMatch(json -> json.contains("\"k\":\"a\""));
            assertThat(run.bad.get(0)).contains("\"n\":" + MAX);
            assertThat(run.written).isEqualTo(LenientRun.of(job, batch, good).written);
            assertThat(run.written).last().asString().contains("\"s\":" + MAX);
        }
    }

    @Test
    void aWindowThatOverflowsOnlyAsAWholeIsABadResult() {
        LenientRun run = LenientRun.of(
                job(sink("out", "SELECT k, SUM(n) AS s FROM " + HOP + BY_WINDOW)),
                ONE_BATCH,
                List.of(row("a", MAX, 1), row("a", 1, 11)));

        assertThat(run.written).containsExactly("out {\"k\":\"a\",\"s\":" + MAX + "}", "out {\"k\":\"a\",\"s\":1}");
        assertThat(run.bad)
                .containsExactly(
                        "{\"k\":\"a\",\"window_start\":\"2020-01-01T00:00:00.000Z\",\"window_end\":\"2020-01-01T00:00:20.000Z\"}");
    }

    @Test
    void aBadResultIsNeitherInsertedNorRetractedDownstreamAndCountsOnce() {
        String shares = "SELECT k, 12 / SUM(n) AS share FROM t GROUP BY k";
        LenientRun run = LenientRun.of(
                job(sink("out", "SELECT 1 AS id, COUNT(*) AS c, SUM(share) AS s FROM (" + shares + ")", "id")),
                1,
                List.of(row("a", 2, 1), row("b", 3, 2), row("b", -3, 3), row("b", 12, 4)));

        assertThat(run.bad).containsExactly("{\"k\":\"b\",\"SUM(n)\":0}");
        assertThat(run.written)
                .map(line -> line.substring(line.indexOf("\"c\"")))
                .containsExactly("\"c\":1,\"s\":6}", "\"c\":2,\"s\":10}", "\"c\":1,\"s\":6}", "\"c\":2,\"s\":7}");
    }

    @Test
    void aSumOfUpdatingRowsIsWithdrawnWhileItOverflows() {
        LenientRun run = LenientRun.of(
                job(sink(
                        "out",
                        "SELECT 1 AS id, SUM(v) AS s FROM (SELECT k, LAST_VALUE(n) AS v FROM t GROUP BY k)",
                        "id")),
                1,
                List.of(row("a", MAX, 1), row("b", 1, 2), row("a", 5, 3)));

        assertThat(run.bad).hasSize(1);
        assertThat(run.written)
                .containsExactly(
                        "out {\"id\":1,\"s\":" + MAX + "}", "out deletes {\"id\":1}", "out {\"id\":1,\"s\":6}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " AND r.ts BETWEEN l.ts - INTERVAL '9' SECOND AND l.ts + INTERVAL '9' SECOND"})
    void aPairOnWhichAJoinsConditionFailsIsBadAndItsRowsStillMeetOthers(String bounds) {
        LenientRun run = LenientRun.of(
                job(sink(
                        "out",
                        "SELECT l.n AS a, r.n AS b FROM (SELECT * FROM t WHERE n > 0) l JOIN (SELECT * FROM t WHERE n < 0) r ON l.k = r.k AND 100 / (l.n + r.n) <> 0"
                                + bounds)),
                ONE_BATCH,
                List.of(row("a", 1, 1), row("a", 2, 2), row("a", -1, 3), row("a", -3, 4)));

        assertThat(run.bad).singleElement().asString().contains("\"n\":1", "\"n_2\":-1");
        assertThat(run.written)
                .containsExactlyInAnyOrder(
                        "out {\"a\":2,\"b\":-1}", "out {\"a\":1,\"b\":-3}", "out {\"a\":2,\"b\":-3}");
    }

    @Test
    void aProcessorsCallThatFailsLeavesNoStateTimerOrRow() {
        List<String> good = List.of(row("a", 5, 1), row("a", 7, 5));
        LenientRun run = processed(List.of(
                good.get(0),
                row("a", Fussy.THROWS, 2),
                row("a", Fussy.EMITS_A_WRONG_TYPE, 3),
                row("b", Fussy.THROWS, 4),
                good.get(1)));

        assertThat(run.bad).hasSize(3).first().isEqualTo(row("a", Fussy.THROWS, 2));
        assertThat(run.written).hasSize(4).isEqualTo(processed(good).written);
    }

    @Test
    void aTimerThatFailsIsSpentAndLeavesTheStateAsItWas() {
        LenientRun run = processed(List.of(row("a", Fussy.TIMER_THROWS_AT_SUM, 1), row("b", 1, 9), row("a", 1, 2)));

        assertThat(run.bad).containsExactly("{\"k\":\"a\"}");
        assertThat(run.written).contains("out {\"total\":1001}").doesNotContain("out {\"total\":-1000}");
    }

    private static LenientRun processed(List<String> records) {
        var process = new Step.Process(
                "t",
                List.of("k"),
                Fussy.class.getName(),
                Map.of(),
                Jobs.source("sums", "total BIGINT").columns(),
                true);
        JobDefinition job = Jobs.withCode(
                Jobs.job(
                        ZoneOffset.UTC,
                        List.of(LenientRun.SOURCE),
                        List.of(new Step("sums", process, null)),
                        null,
                        sink("out", "SELECT total FROM sums")),
                List.of());
        return LenientRun.withLateRows(job, Jobs.plan(job, Fussy.class), records);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, COUNT(*) FROM " + TUMBLE + BY_WINDOW,
                "SELECT k, SUM(n) FROM " + HOP + BY_WINDOW,
                "SELECT k, COUNT(*) FROM " + SESSION + BY_WINDOW,
                "SELECT k, window_end FROM " + SESSION,
                "SELECT k, COUNT(*) OVER (PARTITION BY k ORDER BY ts) FROM t",
                "SELECT k FROM (SELECT k, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts) AS r FROM t) WHERE r = 1",
                "SELECT k FROM (SELECT k, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY n) AS r FROM "
                        + TUMBLE + ") WHERE r <= 2",
                "SELECT l.k FROM t l JOIN (SELECT * FROM t WHERE n > 5) r ON l.k = r.k AND r.ts BETWEEN l.ts AND l.ts + INTERVAL '1' SECOND"
            })
    void aLateRowIsReportedWithAllTheColumnsOfItsSource(String sql) {
        JobDefinition job = job(sink("out", sql));
        List<String> records =
                List.of(row("a", 9, 1), row("a", 9, 50), row("b", 1, 2), row("b", 2, 2), row("a", 9, 49));

        LenientRun run = LenientRun.withLateRows(job, Jobs.plan(job), records);

        assertThat(run.late)
                .hasSize((int) run.lateRows)
                .startsWith(records.get(2), records.get(3))
                .isSubsetOf(records);
        assertThat(run.written).isEqualTo(LenientRun.of(job, ONE_BATCH, records).written);
    }
}
