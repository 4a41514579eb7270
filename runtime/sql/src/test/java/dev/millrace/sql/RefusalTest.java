package dev.millrace.sql;

import static dev.millrace.sql.Jobs.ORDERS;
import static dev.millrace.sql.Jobs.plan;
import static dev.millrace.sql.Jobs.sink;
import static dev.millrace.sql.Jobs.source;
import static dev.millrace.sql.Jobs.watermarked;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import java.time.ZoneOffset;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
    /** In the file, a caret stands before the place that the message must give. */
    @ParameterizedTest
    @CsvFileSource(resources = "/refusals.txt", delimiterString = " ==> ", quoteCharacter = '~')
    void namesTheConstructAndItsPlace(String marked, String message) {
        refused(Reason.InvalidSql, () -> plan(marked.replace("^", "")))
                .withMessageStartingWith("sink out, line 1, column " + (marked.indexOf('^') + 1) + ": ")
                .withMessageContaining(message);
    }

    @Test
    void countsLinesAndColumnsThroughCommentsTabsAndCarriageReturns() {
        refused(Reason.InvalidSql, () -> plan("SELECT id -- no ORDER\r\nFROM orders\r\n\t\tORDER BY id"))
                .withMessageStartingWith("sink out, line 3, column 3: ORDER BY is not supported");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
        SELECT region, COUNT(*) n FROM orders GROUP BY region;      ;       the sink needs a key
        SELECT region, COUNT(*) n FROM orders GROUP BY region;      regoin; did you mean region?
        SELECT COUNT(*) n FROM orders;                              ;       select a constant
        """)
    void refusesAKeyThatWouldLoseOrDuplicateRows(String sql, String key, String message) {
        refused(Reason.InvalidSpec, () -> plan(sql, key == null ? new String[0] : new String[] {key}))
                .withMessageStartingWith("sink out, key: ")
                .withMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        STRNIG;        did you mean STRING?
        ARRAY;         ARRAY needs the types that it holds
        ARRAY<INT;     expected '>' at character 10
        ROW<a INTT>;   did you mean INT?
        MULTISET<INT>; the type MULTISET is not supported
        DECIMAL(39,0); the precision is from 1 to 38
        DECIMAL(2,3);  the scale from 0 to the precision
        INT(11);       INT takes no precision
        TIMESTAMP(0);  write TIMESTAMP(3)
        """)
    void refusesAColumnsType(String type, String message) {
        refused(Reason.InvalidSpec, () -> plan(source("t", "x " + type), "SELECT x FROM t"))
                .withMessageStartingWith("source t, column x: ")
                .withMessageContaining(message);
    }

    @Test
    void refusesAWatermarkOnWhatIsNoTimestamp() {
        refused(Reason.InvalidSpec, () -> plan(watermarked(source("t", "x BIGINT"), "x"), "SELECT x FROM t"))
                .withMessageContaining("declare it as TIMESTAMP, with a unit");
    }

    @Test
    void refusesWindowsWithoutAWatermark() {
        refused(
                        Reason.InvalidSql,
                        () -> plan(
                                source("t", "ts TIMESTAMP"),
                                "SELECT * FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' HOUR))"))
                .withMessageContaining("watermark: {column: ts, delay: 5s}");
    }

    @Test
    void refusesTwoColumnsOfOneName() {
        refused(Reason.InvalidSql, () -> plan("SELECT id, qty AS id FROM orders"))
                .withMessageContaining("named id; rename one with AS");
    }

    @Test
    void refusesASourceThatNoSinkReads() {
        refused(
                        Reason.InvalidSpec,
                        () -> plan(
                                ZoneOffset.UTC, List.of(ORDERS, source("t", "x INT")), sink("out", "SELECT x FROM t")))
                .withMessageStartingWith("source orders: no sink reads it");
    }

    private static ThrowableAssertAlternative<JobException> refused(Reason reason, ThrowingCallable planning) {
        return assertThatExceptionOfType(JobException.class)
                .isThrownBy(planning)
                .matches(failure -> failure.problem().reason() == reason, reason.name());
    }
}
