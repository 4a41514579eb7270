package dev.millrace.sql;

import static dev.millrace.sql.Jobs.ORDERS;
import static dev.millrace.sql.Jobs.plan;
import static dev.millrace.sql.Jobs.sink;
import static dev.millrace.sql.Jobs.source;
import static dev.millrace.sql.expr.Types.BIGINT;
import static dev.millrace.sql.expr.Types.STRING;
import static dev.millrace.sql.expr.Types.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crd.job.Source;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.Output;
import dev.millrace.engine.plan.SourceStage;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.plan.Window;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanShapeTest {
    private static final String MINUTES = "TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '1' MINUTE))";
    private static final String ORDER = "7|Ann|east|3|2.50|2026-01-05T10:00:31Z";
    private static final Source LINES = source("lines", "id INT; line STRING");

    @Test
    void filtersAndProjectsInTheSourceStageAndDecodesOnlyWhatItReads() {
        JobPlan plan = plan("SELECT id AS n, amount * 2 FROM orders WHERE MOD(qty, 3) = 0; -- every third");

        SourceStage stage = (SourceStage) plan.stage("orders");
        assertThat(plan.stages()).containsExactly(stage);
        assertThat(stage.decoded()).containsExactly(0, 3, 4, 5);
        assertThat(stage.outputs())
                .containsExactly(new Output.ToSink(
                        "out",
                        List.of(new Field("n", BIGINT), new Field("EXPR$1", DataType.decimal(21, 2))),
                        List.of(),
                        false));
        assertThat(Rows.run(plan, ORDER, "8|Bo|west|4|1.00", "9|Cy|west|NULL|1.00"))
                .containsExactly("7|5.00");
        assertThat(plan.warnings()).isEmpty();
    }

    @Test
    void shufflesEachKeyAndArgumentOnce() {
        JobPlan plan = plan(
                "SELECT COUNT(*) AS n, region, SUM(amount), AVG(amount), MAX(amount) - MIN(amount), AVG(qty) FROM orders GROUP BY region",
                "region");

        StatefulStage stage = (StatefulStage) plan.stage("out.aggregate-1");
        assertThat(stage.upstream()).containsExactly("orders");
        Aggregation operator = (Aggregation) stage.operator();
        assertThat(operator.input().fields()).extracting(Field::name).containsExactly("region", "amount", "qty");
        assertThat(operator.keyCount()).isEqualTo(1);
        assertThat(operator.upserts()).isTrue();
        assertThat(operator.calls())
                .extracting(call -> call.name() + " " + call.argument() + " " + call.result())
                .containsExactly(
                        "COUNT(*) null BIGINT",
                        "SUM(amount) 1 DECIMAL(38,2)",
                        "AVG(amount) 1 DECIMAL(38,6)",
                        "MAX(amount) 1 DECIMAL(10,2)",
                        "MIN(amount) 1 DECIMAL(10,2)",
                        "AVG(qty) 2 INT");
        assertThat((Output.ToSink) stage.outputs().get(0))
                .extracting(Output.ToSink::key, Output.ToSink::updating)
                .containsExactly(List.of(1), true);
        assertThat(Rows.run(plan, ORDER)).containsExactly("east|2.50|3");
        assertThat(plan.warnings()).singleElement().asString().contains("sink out", "without bound");
    }

    @Test
    void groupsByExpressionsAndTellsLiteralsApartByCase() {
        JobPlan plan = plan(
                "SELECT region || 'a' AS a, region || 'A' AS b, qty > 2 AS big, COUNT(*) FROM orders GROUP BY region || 'a', region || 'A', qty > 2",
                "a",
                "b",
                "big");

        assertThat(Rows.run(plan, ORDER)).containsExactly("easta|eastA|true");
    }

    @Test
    void aGlobalAggregateHasAConstantKeyAndNoWarning() {
        JobPlan plan = plan("SELECT 'all' AS k, COUNT(*) AS n FROM orders", "k");

        StatefulStage stage = (StatefulStage) plan.stage("out.aggregate-1");
        assertThat(stage.operator().inputs().get(0).fields()).isEmpty();
        assertThat(Rows.run(plan, stage, List.of(BIGINT), "4")).containsExactly(List.of("all|4"));
        assertThat(plan.warnings()).isEmpty();
    }

    @Test
    void groupingWithoutAggregatesKeepsTheFirstRowsAndNeedsNoKey() {
        JobPlan plan = plan("SELECT region FROM orders GROUP BY (region, 'x')");

        assertThat(plan.stages()).extracting(Stage::name).containsExactly("orders", "out.deduplicate-1");
    }

    @Test
    void leavesWindowBoundsToTheEngineAndFiltersItsResults() {
        JobPlan plan = plan("SELECT window_end, region, window_time, window_start, COUNT(*) AS n FROM " + MINUTES
                + " WHERE qty > 0 GROUP BY window_start, region, window_end, window_time HAVING COUNT(*) > 1");

        StatefulStage stage = (StatefulStage) plan.stage("out.window-1");
        assertThat(((Aggregation) stage.operator()).window()).isEqualTo(Window.Fixed.tumble(60_000));
        assertThat(Rows.run(plan, ORDER)).containsExactly("east|2026-01-05T10:00:31Z");
        String bounds = "|2026-01-05T10:00:00Z|2026-01-05T10:01:00Z|";
        assertThat(Rows.run(
                                plan,
                                stage,
                                List.of(STRING, TIMESTAMP, TIMESTAMP, BIGINT),
                                "west" + bounds + 1,
                                "east" + bounds + 2)
                        .get(0))
                .containsExactly("2026-01-05T10:01:00Z|east|2026-01-05T10:00:59.999Z|2026-01-05T10:00:00Z|2");
        assertThat(((Output.ToSink) stage.outputs().get(0)).updating()).isFalse();
        assertThat(plan.warnings()).isEmpty();
    }

    @Test
    void windowsOfWholeDaysTakeTheJobsZoneAndAnOffset() {
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        JobPlan plan = plan(berlin, List.of(ORDERS), sink("out", """
                WITH big AS (SELECT ts AS at_time FROM orders WHERE qty > 1)
                SELECT w.window_start, COUNT(*) FROM TABLE(TUMBLE(
                  DATA => TABLE big, TIMECOL => DESCRIPTOR(at_time), `OFFSET` => INTERVAL '-1' HOUR, SIZE => INTERVAL '1' DAY)) AS w
                GROUP BY w.window_start, w.window_end"""));

        assertThat(((Aggregation) ((StatefulStage) plan.stage("out.window-1")).operator()).window())
                .isEqualTo(new Window.Fixed(86_400_000, 86_400_000, 23 * 3_600_000, false, berlin));
    }

    @Test
    void tumbleWithoutAnAggregateIsAProjection() {
        JobPlan plan = plan(
                "SELECT * FROM TABLE(TUMBLE((SELECT id, ts FROM orders), DESCRIPTOR(ts), INTERVAL '100' SECONDS, INTERVAL '5' SECOND))");

        assertThat(plan.stages()).hasSize(1);
        assertThat(Rows.run(plan, ORDER))
                .containsExactly(
                        "7|2026-01-05T10:00:31Z|2026-01-05T10:00:05Z|2026-01-05T10:01:45Z|2026-01-05T10:01:44.999Z");
    }

    @Test
    void groupingByOneBoundAloneIsAnUpdatingAggregate() {
        JobPlan plan = plan("SELECT window_start, COUNT(*) FROM " + MINUTES + " GROUP BY window_start", "window_start");

        assertThat(plan.stages()).extracting(Stage::name).containsExactly("orders", "out.aggregate-1");
    }

    @Test
    void groupsAWindowsResultsInOneMoreStage() {
        JobPlan plan = plan(
                "SELECT region, MAX(n) FROM (SELECT region, COUNT(*) AS n FROM " + MINUTES
                        + " GROUP BY region, window_start, window_end) GROUP BY region",
                "region");

        assertThat(plan.stages()).extracting(Stage::name).containsExactly("orders", "out.window-1", "out.aggregate-1");
        assertThat(plan.stage("out.window-1").outputs()).containsExactly(new Output.ToShuffle("out.aggregate-1", 0));
        assertThat(((StatefulStage) plan.stage("out.aggregate-1")).upstream()).containsExactly("out.window-1");
    }

    @Test
    void readsEachSourceOnceForAllItsSinks() {
        JobPlan plan = plan(
                ZoneOffset.UTC,
                List.of(ORDERS, LINES),
                sink("names", "SELECT UPPER(customer) FROM orders WHERE qty > 3"),
                sink("copy", "SELECT * FROM lines", "id"),
                sink("counts", "SELECT UPPER(customer) AS c, COUNT(*) FROM orders GROUP BY UPPER(customer)", "c"));

        SourceStage orders = (SourceStage) plan.stage("orders");
        assertThat(plan.stages()).extracting(Stage::name).containsExactly("orders", "lines", "counts.aggregate-1");
        assertThat(Rows.run(
                        plan, orders, orders.columns().stream().map(Field::type).toList(), ORDER, "8|Bo|west|4"))
                .containsExactly(List.of("BO"), List.of("ANN", "BO"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, UPPER(w.word) FROM lines AS l CROSS JOIN UNNEST(SPLIT(l.line, ' ')) AS w (word) WHERE UPPER(word) <> ''",
                "SELECT id, UPPER(word) FROM lines, UNNEST(SPLIT(line, ' ')) AS w (word) WHERE word <> ''",
                "SELECT id, word FROM (SELECT UPPER(line) AS loud, id FROM lines), LATERAL UNNEST(SPLIT(loud, ' ')) AS word WHERE word <> ''"
            })
    void repeatsARowForEachPiece(String sql) {
        assertThat(Rows.run(plan(LINES, sql), "1|a  é", "2|NULL", "3|", "4|b ")).containsExactly("1|A", "1|É", "4|B");
    }

    @Test
    void aLeftJoinKeepsARowWithoutPieces() {
        JobPlan plan =
                plan(LINES, "SELECT id, UPPER(word) FROM lines LEFT JOIN UNNEST(SPLIT(line, ' ')) AS w (word) ON TRUE");

        assertThat(Rows.run(plan, "1|a b", "2|NULL", "3|", "4|c"))
                .containsExactly("1|A", "1|B", "2|NULL", "3|NULL", "4|C");
    }

    @ParameterizedTest
    @ValueSource(strings = {"uuid", "measure", "unsigned", "asof"})
    void reservesNoWordThatFlinkLeavesFree(String name) {
        assertThat(Rows.run(plan(source("t", name + " INT"), "SELECT " + name + " FROM t"), "1"))
                .containsExactly("1");
    }

    @Test
    void nestsOneUnnestInAnother() {
        JobPlan plan = plan(LINES, """
                SELECT LOWER(line), pair, part, n FROM lines
                CROSS JOIN UNNEST(SPLIT(line, '; ')) AS a (pair)
                CROSS JOIN UNNEST(SPLIT(pair, '=')) AS b (part)
                CROSS JOIN UNNEST(SPLIT('1', '')) AS c (n)""");

        assertThat(Rows.run(plan, "1|A=; B", "2|C"))
                .containsExactly("a=; b|A=|A|1", "a=; b|A=||1", "a=; b|B|B|1", "c|C|C|1");
    }

    @Test
    void computesASubquerysColumnOnlyForTheRowsThatNeedIt() {
        JobPlan plan =
                plan("SELECT share FROM (SELECT id / qty AS share, qty, 1 / 0 AS unused FROM orders) WHERE qty <> 0");

        assertThat(Rows.run(plan, "7|a|b|0", "7|a|b|2")).containsExactly("3");
    }

    @Test
    void readsQuotedNamesCommentsAndHints() {
        JobPlan plan = plan(
                source("my-topic", "value INT; Value INT"),
                "\uFEFF/* both */ SELECT /*+ STATE_TTL('t' = '1d') */ `Value`, `value` AS `a b`\r\nFROM `my-topic`;\r\n");

        assertThat(Rows.columns(plan, plan.stages().get(0).outputs().get(0)))
                .extracting(Field::name)
                .containsExactly("Value", "a b");
        assertThat(Rows.run(plan, "1|2")).containsExactly("2|1");
    }
}
