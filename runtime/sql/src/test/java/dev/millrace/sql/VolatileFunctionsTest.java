package dev.millrace.sql;

import static dev.millrace.sql.Jobs.plan;
import static dev.millrace.sql.Jobs.sink;
import static dev.millrace.sql.Jobs.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.Surroundings;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The clock and the random functions, whose values no recording can hold. */
class VolatileFunctionsTest {
    private static final int ROWS = 50;

    @Test
    void eachCallDrawsAnewForEachRow() {
        assertThat(values("SELECT RAND(), RAND(), UUID(), UUID() FROM t"))
                .hasSize(4 * ROWS)
                .doesNotHaveDuplicates();
        assertThat(values("SELECT r, RAND() FROM (SELECT RAND() AS r FROM t)")).doesNotHaveDuplicates();
        assertThat(values("SELECT UUID() FROM t, UNNEST(SPLIT(s, ',')) AS u (piece)"))
                .hasSize(2 * ROWS)
                .doesNotHaveDuplicates();
    }

    @Test
    void oneCallHasOneValueForARow() {
        assertThat(values("SELECT r = r + 0, r < 0.9 FROM (SELECT RAND() AS r FROM t) WHERE r < 0.9"))
                .containsOnly("true");
        assertThat(values("SELECT CASE RAND_INTEGER(2) WHEN 0 THEN 'a' WHEN 1 THEN 'a' ELSE 'neither' END FROM t"))
                .containsOnly("a");
    }

    @Test
    void planningAgainGivesTheSameDigest() {
        String sql = "SELECT k, COUNT(*) AS n FROM (SELECT RAND_INTEGER(4) AS k FROM orders) GROUP BY k";

        assertThat(plan(sql, "k").digests()).isEqualTo(plan(sql, "k").digests());
    }

    @Test
    void theClockIsReadOnceARowAndShownInTheJobsZone() {
        JobPlan plan = plan(
                ZoneId.of("Asia/Tokyo"),
                List.of(source("t", "s STRING")),
                sink(
                        "out",
                        "SELECT NOW() AS a, CURRENT_TIMESTAMP AS b, localtimestamp AS c, CURRENT_ROW_TIMESTAMP() AS d, UNIX_TIMESTAMP() AS e, CURRENT_DATE AS f, LOCALTIME AS g FROM t"));
        long start = Instant.parse("2026-01-05T14:59:59.500Z").toEpochMilli();
        AtomicLong clock = new AtomicLong(start);
        List<Long> seen = new ArrayList<>();
        RowConsumer pipeline = plan.stages()
                .get(0)
                .pipeline()
                .instantiate(
                        List.of(row -> IntStream.range(0, 7).forEach(field -> seen.add(row.getLong(field)))),
                        Surroundings.of(() -> Instant.ofEpochMilli(clock.getAndAdd(1000))));

        pipeline.accept(new Row(1));
        pipeline.accept(new Row(1));

        long day = LocalDate.parse("2026-01-05").toEpochDay();
        long next = start + 1000;
        assertThat(seen)
                .containsExactly(
                        start,
                        start,
                        start,
                        start,
                        start / 1000,
                        day,
                        86_399_500L,
                        next,
                        next,
                        next,
                        next,
                        next / 1000,
                        day + 1,
                        500L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"RAND()", "UUID()", "NOW()", "CURRENT_DATE", "UNIX_TIMESTAMP()"})
    void aValueThatCannotBeComputedAgainIsNeverRetracted(String call) {
        assertThatThrownBy(() -> plan(
                        "SELECT MAX(v) AS v, 1 AS k FROM (SELECT COUNT(*) AS n, " + call
                                + " AS v FROM orders GROUP BY id)",
                        "k"))
                .hasMessageContaining(call);
    }

    private static List<String> values(String sql) {
        return Rows.run(
                        plan(source("t", "s STRING"), sql),
                        Collections.nCopies(ROWS, "a,b").toArray(String[]::new))
                .stream()
                .flatMap(row -> Stream.of(row.split("\\|", -1)))
                .toList();
    }
}
