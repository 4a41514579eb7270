package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.Python;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf(Python.INSTALLED)
class PythonCodeTest extends UserCodeJobs {
    private static String function(String arguments, String returns, String source) {
        return "functions:\n  - name: f\n    arguments: [" + arguments + "]\n    returns: '" + returns
                + "'\n    python: |\n" + source.indent(6);
    }

    @Test
    void everyTypeGoesThereAndBack() throws IOException {
        String type =
                "ROW<s STRING, n INT, d DECIMAL(6,2), ts TIMESTAMP, dt DATE, tm TIME, b BYTES, x DOUBLE, ok BOOLEAN, a ARRAY<INT>, m MAP<STRING, INT>>";
        String value =
                "CAST(ROW(s, n, d, ts, CAST(ts AS DATE), CAST(ts AS TIME), CAST(s AS BYTES), 1.5e0, TRUE, ARRAY[n, NULL], MAP['k', n]) AS "
                        + type + ")";
        String[] records = {"'s':'é\\n😀','n':-3,'d':1.25,'ts':'1969-12-31T23:59:59.123Z'", "'n':null"};
        String code = function("'" + type + "'", type, "def f(row):\n    print('noise')\n    return row");

        assertThat(rows(preview(code, "SELECT f(" + value + ") AS r FROM t", records)))
                .hasSize(2)
                .isEqualTo(rows(preview("", "SELECT " + value + " AS r FROM t", records)));
    }

    @Test
    void itWorksOnAnOperatorsResultsAndOnElements() throws IOException {
        Call call = preview(
                function("STRING, BIGINT", "STRING", "def repeat(s, n): return s * n"),
                "SELECT f(f(w, n), 2) AS r FROM (SELECT s, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' HOUR)) GROUP BY s, window_start, window_end)"
                        + " CROSS JOIN UNNEST(SPLIT(s, ' ')) AS u(w)",
                "'s':'a b'",
                "'s':'c'",
                "'s':'c'");

        assertThat(rows(call)).containsExactlyInAnyOrder("{'r':'aa'}", "{'r':'bb'}", "{'r':'cccc'}");
    }

    @Test
    void itPreparesTheKeysOfALookupTable() throws IOException {
        write("c.csv", "k\nAb\nCd\n");
        String code = function("STRING", "STRING", "def f(s): return s.lower()")
                + "tables: [{name: c, location: c.csv, columns: [{name: k, type: STRING}]}]";

        assertThat(rows(preview(code, "SELECT k FROM t JOIN c ON f(s) = f(k)", "'s':'CD'", "'s':'x'")))
                .containsExactly("{'k':'Cd'}");
    }

    @Test
    void failuresNameTheFunctionAndNoData() throws IOException {
        assertThat(failureOf("def f(s):\n    return int(s)"))
                .contains("TooManyBadRecords", "t.jsonl:1", "function f raised ValueError at line 2");
        assertThat(failureOf("def f(s): return s")).contains("function f returned a Python str where INT is declared");
        assertThat(failureOf("def f(s): return 2 ** 40"))
                .contains("function f returned a value beyond the range of INT");
        assertThat(failureOf("import os\ndef f(s): os._exit(3)"))
                .contains("UserCodeFailed: function f failed: its Python process exited with status 3");
        assertThat(failureOf("raise ValueError('hunter' + '2')\ndef f(s): pass"))
                .contains("ValueError at line 1")
                .doesNotContain("hunter2");
        assertThat(failureOf("def other(s): f = s; return f")).contains("returned a Python str");
        assertThat(failureOf("import no_such_module\ndef f(s): pass"))
                .contains("function f cannot start: ModuleNotFoundError at line 1", "no_such_module");
    }

    @Test
    void aChildThatHangsIsReportedAndKilled() throws IOException {
        loseCallsAfterASecond();

        assertThat(failureOf("def f(s):\n    while True: pass")).contains("UserCodeFailed: function f hangs");
        ProcessHandle.current()
                .children()
                .filter(child -> child.info().command().orElse("").contains("python"))
                .forEach(child -> assertThat(child.onExit()).succeedsWithin(Duration.ofSeconds(30)));
    }

    private String failureOf(String source) throws IOException {
        String message = failure(preview(function("STRING", "INT", source), "SELECT f(s) AS a FROM t", "'s':'secret'"));
        assertThat(message).doesNotContain("secret");
        return message;
    }

    @Test
    void validateParsesTheSourceAndRunsNoneOfIt() throws IOException {
        assertThat(validate("raise Exception()\ndef f(s): pass").status()).isZero();
        assertThat(failure(validate("def f(s):\nreturn 1"))).contains("function f: Python cannot parse line 2");
        assertThat(failure(validate("def f(a, b): pass"))).contains("has 2 parameters");
        assertThat(failure(validate("x = 1"))).contains("defines no function f");
    }

    private Call validate(String source) throws IOException {
        return Call.millrace("validate", manifest(function("STRING", "INT", source), "SELECT f(s) AS a FROM t"));
    }
}
