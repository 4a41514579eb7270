package dev.millrace.sql;

import static dev.millrace.sql.Jobs.plan;
import static dev.millrace.sql.Jobs.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Source;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LimitsTest {
    private static final Source TABLE = source("t", "x INT; s STRING");
    private static final String TOO_DEEP = "more than 200 levels";

    static Stream<Arguments> large() {
        return Stream.of(
                argumentSet(
                        "arms",
                        select("CASE " + each(2000, " ", i -> "WHEN x = " + i + " THEN " + 2 * i) + " END"),
                        "3998"),
                argumentSet("members", select("x IN (" + each(10_000, ",", String::valueOf) + ")"), "true"),
                argumentSet("alternatives", select(each(3000, " OR ", i -> "x = " + i)), "true"),
                argumentSet("strings", select("CHAR_LENGTH(" + each(3000, " || ", i -> "s") + ")"), "3000"),
                argumentSet("operands", select("GREATEST(" + each(500, ",", i -> "x - " + i) + ")"), "1999"),
                argumentSet(
                        "columns",
                        select(each(2000, ",", i -> "x + " + i)),
                        each(2000, "|", i -> String.valueOf(1999 + i))),
                argumentSet("literal", select("CHAR_LENGTH(s || '" + "é".repeat(90_000) + "')"), "90001"),
                argumentSet("terms", select("x" + " + 1".repeat(190)), "2189"),
                argumentSet("calls", select("ABS(".repeat(190) + "x" + ")".repeat(190)), "1999"),
                argumentSet(
                        "cases", select("CASE WHEN x = 0 THEN 0 ELSE ".repeat(190) + "x" + " END".repeat(190)), "1999"),
                argumentSet("shared operands", select(nested(90, "NULLIF(@, 0)")), "1999"),
                argumentSet(
                        "equal expressions",
                        select(nested(90, "NULLIF(@, 0)") + ", " + nested(90, "NULLIF(@, 0)")),
                        "1999|1999"),
                argumentSet("parentheses", select(nested(190, "(@)")), "1999"),
                argumentSet("ranges", select(nested(60, "IF(@ BETWEEN 0 AND 5000, 7, 8)")), "7"),
                argumentSet("conversions", select(nested(90, "TRY_CAST(TRY_CAST(@ AS STRING) AS INT)")), "1999"),
                argumentSet(
                        "subqueries",
                        "SELECT x + 1 AS x FROM (".repeat(90) + "SELECT x FROM t" + ")".repeat(90),
                        "2089"),
                argumentSet(
                        "unnests",
                        "SELECT p29 FROM t" + each(30, "", i -> ", UNNEST(SPLIT(s, ' ')) u" + i + " (p" + i + ")"),
                        "a"));
    }

    static Stream<Arguments> excessive() {
        return Stream.of(
                argumentSet("length", select("'" + "a".repeat(100_000) + "'"), "longer than 100000 characters"),
                argumentSet("operators", select("x" + "+1".repeat(20_000)), "more than 10000 operators"),
                argumentSet("parentheses", select("(".repeat(20_000) + "x" + ")".repeat(20_000)), TOO_DEEP),
                argumentSet("unclosed parentheses", select("(".repeat(20_000)), TOO_DEEP),
                argumentSet("terms", select("x" + "+1".repeat(9000)), TOO_DEEP),
                argumentSet("negations", select("NOT ".repeat(9000) + "TRUE"), TOO_DEEP),
                argumentSet("joins", "SELECT x FROM t" + ", UNNEST(SPLIT(s, s))".repeat(2000), TOO_DEEP),
                argumentSet(
                        "named queries",
                        "WITH " + each(1000, ",", i -> "a" + i + " AS (SELECT x FROM t)") + " SELECT x FROM t",
                        TOO_DEEP),
                argumentSet(
                        "doubling subqueries",
                        "SELECT x + x AS x FROM (".repeat(60) + "SELECT x FROM t" + ")".repeat(60),
                        "100000 parts"),
                argumentSet(
                        "doubling cases", select(nested(60, "CASE @ WHEN 1 THEN 2 WHEN 2 THEN 3 END")), "100000 parts"),
                argumentSet("digits", select("9".repeat(90_000)), "more than 38 digits"),
                argumentSet("name", select("a".repeat(300)), "256"),
                argumentSet("operations", select(each(4000, ",", i -> "CAST(x/" + i + ".5 AS INT)")), "more than 1"));
    }

    @ParameterizedTest
    @MethodSource("large")
    void compilesAndRunsWhatIsWithinTheLimits(String sql, String expected) {
        assertThat(Rows.run(plan(TABLE, sql), "1999|a")).containsExactly(expected);
    }

    @ParameterizedTest
    @MethodSource("excessive")
    void refusesWhatIsPastALimitAndNamesIt(String sql, String limit) {
        assertThatThrownBy(() -> plan(TABLE, sql))
                .isInstanceOf(JobException.class)
                .hasMessageContaining(limit);
    }

    private static String select(String columns) {
        return "SELECT " + columns + " FROM t";
    }

    private static String each(int count, String separator, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
    }

    /** Puts the template in the place of its own @, again and again, and x in the last. */
    private static String nested(int depth, String template) {
        return Stream.iterate("x", inner -> template.replace("@", inner))
                .skip(depth)
                .findFirst()
                .orElseThrow();
    }
}
