package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.UserJar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JvmCodeTest extends UserCodeJobs {
    private static Path jar;

    @BeforeAll
    static void build(@TempDir Path shared) throws IOException {
        jar = UserJar.of(
                shared.resolve("code.jar"),
                Map.of(
                        "Types", """
                public class Types {
                    public String eval(Integer n) { return "int " + n; }
                    public String eval(double x) { return "double " + x; }
                    public static String eval(String first, long... rest) { return first + Arrays.toString(rest); }
                    public @SqlType("DECIMAL(5,1)") BigDecimal eval(BigDecimal a, BigDecimal b) { return a.multiply(b); }
                    public LocalDateTime eval(LocalDateTime time) { return time.withHour(0); }
                    public Map<String, List<Integer>> eval(int[] all) { return Map.of("z", List.of(all[0]), "a", List.of()); }
                    public @SqlType("ROW<b INT, c STRING>") Row eval(@SqlType("ROW<a INT>") Row row) { return Row.of("b", row.getInt("a") + 1); }
                }""",
                        "Counter", "public class Counter { int n; public int eval() { return ++n; } }",
                        "Sees", """
                public class Sees {
                    public boolean eval(String name) {
                        try { return Thread.currentThread().getContextClassLoader().loadClass(name) != null; }
                        catch (ClassNotFoundException e) { return false; }
                    }
                }""",
                        "Parse", "public class Parse { public int eval(String s) { return Integer.parseInt(s); } }",
                        "Stuck", """
                public class Stuck implements KeyedProcessor {
                    public int eval(String s) { new java.util.concurrent.Semaphore(0).acquireUninterruptibly(); return 0; }
                    public void process(Row row, Context context) { while (true) context.cancelTimer(Timer.eventTime(Instant.EPOCH)); }
                }""",
                        "Explosive",
                                "public class Explosive { static { if (true) throw new IllegalStateException(\"no model\"); } public int eval() { return 0; } }",
                        "Dice",
                                "public class Dice { public int eval() { return java.util.random.RandomGenerator.getDefault().nextInt(1); } }",
                        "Odd", "public class Odd { public Thread eval() { return null; } }",
                        "Bursts", """
                public class Bursts implements KeyedProcessor {
                    ListState<Integer> seen;
                    ValueState<Instant> end;
                    String column;
                    public void open(Setup setup) {
                        seen = setup.listState("seen", Integer.class);
                        end = setup.valueState("end", Instant.class);
                        column = setup.config().getOrDefault("column", "seen");
                    }
                    public void process(Row row, Context context) {
                        seen.add(row.getInt("n"));
                        if (end.get() != null) context.cancelTimer(Timer.eventTime(end.get()));
                        end.set(row.getInstant("ts").plusSeconds(10));
                        context.setTimer(Timer.eventTime(end.get()));
                    }
                    public void onTimer(Timer timer, Context context) {
                        context.emit(context.key().with(column, seen.toList()));
                        seen.clear();
                    }
                }""",
                        "Pulse", """
                public class Pulse implements KeyedProcessor {
                    public void process(Row row, Context context) { context.setTimer(Timer.processingTime(context.processingTime().plusSeconds(3600))); }
                    public void onTimer(Timer timer, Context context) {
                        context.emit(context.key());
                        context.setTimer(Timer.processingTime(timer.time().plusSeconds(1)));
                    }
                }"""));
    }

    private static String function(String type) {
        return "jars: [{location: '" + jar + "'}]\nfunctions: [{name: f, class: acme." + type + "}]";
    }

    private static String step(String type, String config) {
        return "jars: [{location: '" + jar + "'}]\nsteps: [{name: p, process: {input: t, keys: [s], class: acme." + type
                + ", config: {" + config
                + "}, columns: [{name: s, type: STRING}, {name: seen, type: ARRAY<INT>}, {name: ts, type: TIMESTAMP}]}}]";
    }

    @Test
    void theNearestOverloadIsCalled() throws IOException {
        Call call = preview(
                function("Types") + "\ntimeZone: Asia/Tokyo",
                "SELECT f(n) AS a, F(d) AS b, f(s, n, 2) AS c, f(d, n) AS e, f(ts) AS g, f(ARRAY[n]) AS h, f(ROW(n)) AS i FROM t",
                "'s':'é','n':3,'d':1.25");

        assertThat(rows(call))
                .containsExactly(
                        "{'a':'int 3','b':'double 1.25','c':'é[3, 2]','e':3.8,'g':'2026-01-04T15:00:00.000Z','h':{'a':[],'z':[3]},'i':{'b':4,'c':null}}");
    }

    @Test
    void nullReachesAnObjectAndSkipsAPrimitive() throws IOException {
        assertThat(rows(preview(function("Types"), "SELECT f(n) AS a, f(d) AS b FROM t", "'s':'x'")))
                .containsExactly("{'a':'int null','b':null}");
    }

    @Test
    void aCallWithoutArgumentsIsMadeForEachRow() throws IOException {
        assertThat(rows(preview(function("Counter"), "SELECT f() AS a FROM t", "'n':1", "'n':1")))
                .containsExactly("{'a':1}", "{'a':2}");
    }

    @Test
    void codeSeesTheJdkAndTheApiAlone() throws IOException {
        Call call = preview(
                function("Sees"),
                "SELECT s FROM t WHERE f(s)",
                "'s':'java.sql.Date'",
                "'s':'dev.millrace.api.Row'",
                "'s':'org.slf4j.Logger'",
                "'s':'dev.millrace.engine.data.Row'");

        assertThat(rows(call)).containsExactly("{'s':'java.sql.Date'}", "{'s':'dev.millrace.api.Row'}");
    }

    @Test
    void anExceptionIsABadRecordThatQuotesNoData() throws IOException {
        assertThat(failure(preview(
                        function("Parse"), "SELECT TRY_CAST(f(s) AS BIGINT) AS a FROM t", "'s':'1'", "'s':'secret'")))
                .contains(
                        "TooManyBadRecords",
                        "t.jsonl:2",
                        "function f threw java.lang.NumberFormatException at acme.Parse.eval(Parse.java:")
                .doesNotContain("secret");
    }

    @Test
    void aHangIsReportedByName() throws IOException {
        loseCallsAfterASecond();

        assertThat(failure(preview(function("Stuck"), "SELECT f(s) AS a FROM t", "'s':'x'")))
                .contains("UserCodeFailed: function f hangs");
        assertThat(failure(preview(step("Stuck", ""), "SELECT s FROM p", "'s':'x'")))
                .contains("UserCodeFailed: processor acme.Stuck of step p hangs");
    }

    @Test
    void validateRunsNoneOfTheCode() throws IOException {
        String sql = "SELECT f() AS a FROM t";

        assertThat(Call.millrace("validate", manifest(function("Explosive"), sql))
                        .status())
                .isZero();
        assertThat(failure(preview(function("Explosive"), sql, "'n':1")))
                .contains("function f cannot start", "IllegalStateException")
                .doesNotContain("no model");
    }

    @Test
    void codeFindsTheProvidersOfTheJdk() throws IOException {
        assertThat(preview(function("Dice"), "SELECT f() AS a FROM t", "'n':1").status())
                .isZero();
    }

    @Test
    void whatIsDeclaredWronglyIsRefused() throws IOException {
        assertThat(refusal(function("Missing"), "SELECT s FROM t"))
                .contains("function f", "acme.Missing is in none of the job's jars");
        assertThat(refusal(function("Pulse"), "SELECT s FROM t")).contains("no public method named eval");
        assertThat(refusal(function("Odd"), "SELECT s FROM t")).contains("SQL has no type for java.lang.Thread");
        assertThat(refusal(function("Parse"), "SELECT f(n) AS a FROM t"))
                .contains("line 1, column 8", "cannot take (INT); write f(STRING)");
        assertThat(refusal(step("Parse", ""), "SELECT s FROM p")).contains("step p", "is no processor");
        assertThat(refusal(
                        function("Parse").replace("'}]", "', sha256: '" + "a".repeat(64) + "'}]"), "SELECT s FROM t"))
                .contains("spec.jars[0].sha256", "has the digest");
        assertThat(refusal("jars: [{location: job.yaml}]\nfunctions: [{name: f, class: a.B}]", "SELECT s FROM t"))
                .contains("job.yaml is not a jar");
        assertThat(refusal("jars: [{location: no.jar}]\nfunctions: [{name: f, class: a.B}]", "SELECT s FROM t"))
                .contains("JarUnavailable", "no.jar");
    }

    @Test
    void aFunctionAppliesToALookupTablesRows() throws IOException {
        write("c.csv", "k,v\na,7\n");
        String code = function("Parse")
                + "\ntables: [{name: c, location: c.csv, columns: [{name: k, type: STRING}, {name: v, type: STRING}]}]";

        assertThat(rows(preview(code, "SELECT f(v) AS a FROM t JOIN c ON s = k WHERE f(v) > 1", "'s':'a'")))
                .containsExactly("{'a':7}");
        assertThat(rows(preview(code, "SELECT k FROM t JOIN c ON n = f(v)", "'n':7", "'n':8")))
                .containsExactly("{'k':'a'}");
    }

    private String refusal(String code, String sql) throws IOException {
        return failure(Call.millrace("validate", manifest(code, sql)));
    }

    @Test
    void aProcessorsRowsKeepEventTime() throws IOException {
        Call call = preview(
                step("Bursts", ""),
                "SELECT window_start, SUM(CARDINALITY(seen)) AS n, COUNT(*) AS bursts FROM TABLE(TUMBLE(TABLE p, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end",
                "'s':'a','n':1,'ts':'2026-01-05T10:00:00Z'",
                "'s':'a','n':2,'ts':'2026-01-05T10:00:05Z'",
                "'s':'b','n':3,'ts':'2026-01-05T10:00:30Z'",
                "'s':'a','n':4,'ts':'2026-01-05T10:00:55Z'",
                "'s':'b','n':5,'ts':'2026-01-05T10:05:00Z'");

        assertThat(rows(call))
                .containsExactly(
                        "{'window_start':'2026-01-05T10:00:00.000Z','n':3,'bursts':2}",
                        "{'window_start':'2026-01-05T10:01:00.000Z','n':1,'bursts':1}",
                        "{'window_start':'2026-01-05T10:05:00.000Z','n':1,'bursts':1}");
    }

    @Test
    void timersDoNotOutliveTheInput() throws IOException {
        assertThat(rows(preview(step("Pulse", ""), "SELECT s, ts FROM p", "'s':'a'")))
                .containsExactly("{'s':'a','ts':'2026-01-05T10:00:00.000Z'}");
    }

    @Test
    void aRowThatDoesNotFitTheColumnsIsBad() throws IOException {
        assertThat(failure(preview(step("Bursts", "column: sen"), "SELECT s FROM p", "'s':'a','n':1")))
                .contains("emitted a row with a field other than the declared [s, seen, ts]");
        assertThat(failure(preview(step("Bursts", "column: ts"), "SELECT s FROM p", "'s':'a','n':1")))
                .contains("where TIMESTAMP is declared, in the column ts");
    }
}
