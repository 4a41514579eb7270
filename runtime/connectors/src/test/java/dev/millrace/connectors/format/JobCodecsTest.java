package dev.millrace.connectors.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobCodecsTest {
    private static final String ORDER = "{\"id\":7,\"region\":\"é \\\"n\\\"\",\"total\":1.50}";

    private static Table.Spec orders() {
        return Table.with("id BIGINT", "region STRING", "total DECIMAL(10,2)");
    }

    @Test
    void aJsonKeyHasTheKeysColumnsInItsOrderAndTheValueKeepsThem() {
        Table table = orders().sink("key", List.of("total", "id")).open();

        assertThat(table.keyOf(ORDER)).isEqualTo("{\"total\":1.50,\"id\":7}");
        assertThat(table.keyOf("{}")).isEqualTo("{\"total\":null,\"id\":null}");
        assertThat(table.copy(ORDER)).isEqualTo(ORDER);
    }

    @Test
    void aSinkWithoutAKeyWritesNone() {
        assertThat(orders().open().keyOf(ORDER)).isNull();
    }

    @Test
    void aTextKeyIsTheBareValue() {
        Table table = orders().sink("key", List.of("region"))
                .sink("keyFormat", "text")
                .open();

        assertThat(table.keyOf(ORDER)).isEqualTo("é \"n\"");
        assertThat(table.keyOf("{}")).isNull();
    }

    @Test
    void aTextValueIsTheOneColumnOutsideTheKeyAndNullIsATombstone() {
        Table table = orders().sink("key", List.of("id", "region"))
                .sink("format", "text")
                .open();

        assertThat(table.copy(ORDER)).isEqualTo("1.50");
        assertThat(table.copy("{\"id\":7}")).isNull();
    }

    @Test
    void aColumnsNameIsEscapedLikeAnyString() {
        String record = "{\"a \\\"long\\\" name, with é\":1}";

        assertThat(Table.with("a \"long\" name, with é INT").open().copy(record))
                .isEqualTo(record);
    }

    @Test
    void aTextSourceGivesTheWholeValueIfItIsUtf8() {
        Table table = Table.with("line STRING")
                .source("format", "text")
                .sink("format", "text")
                .open();

        assertThat(table.copy(" two\r\nlines 😀 ")).isEqualTo(" two\r\nlines 😀 ");
        assertThat(table.copy("")).isEmpty();
        assertThatThrownBy(() -> table.read(HexFormat.of().parseHex("636166e9")))
                .hasMessageStartingWith("invalid UTF-8 at byte 3");
    }

    @Test
    void aColumnThatTheQueryDoesNotReadIsNotConverted() {
        assertThat(orders().decoding(0).open().copy("{\"id\":7,\"total\":\"n/a\"}"))
                .isEqualTo("{\"id\":7,\"region\":null,\"total\":null}");
    }

    @Test
    void textIsRefusedUnlessItHasExactlyOneColumn() {
        assertRefused(orders().source("format", "text"), "spec.sources[0].columns", "exactly one column");
        assertRefused(Table.with("id INT").source("format", "text"), "spec.sources[0].columns", "of type STRING");
        assertRefused(orders().sink("format", "text"), "spec.sinks[0].format", "the query gives 3");
        assertRefused(orders().sink("keyFormat", "text"), "spec.sinks[0].keyFormat", "which has 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BIGINT    | unit    | millis              | only a TIMESTAMP
            STRING    | pattern | yyyy                | only a DATE, TIME or TIMESTAMP
            DATE      | pattern | YYYY-MM-dd          | no whole date
            DATE      | pattern | yyyy-mm-dd          | no whole date
            DATE      | pattern | yyyy-MM-DD          | day of the year
            DATE      | pattern | %Y-%m-%d            | no whole date
            TIME      | pattern | yyyy-MM-dd          | no time of day
            TIMESTAMP | pattern | yyyy-MM-dd hh:mm:ss | no time of day
            TIMESTAMP | pattern | yyyy-MM-dd HH:MM:ss | MM is the month
            TIMESTAMP | pattern | yyyy-MM-dd HH:mm:SS | no time of day
            TIMESTAMP | pattern | yyyy-MM-dd HH:MM    | MM is the month
            TIMESTAMP | pattern | yyyy-MM-ddTHH:mm    | Unknown pattern letter: T
            """)
    void aSettingThatCouldNeverWorkIsRefusedBeforeTheJobStarts(
            String type, String setting, String value, String cause) {
        assertRefused(
                Table.with("v " + type).firstColumn(setting, value).decoding(),
                "spec.sources[0].columns[0]." + setting,
                cause);
    }

    private static void assertRefused(Table.Spec spec, String path, String cause) {
        assertThatThrownBy(spec::open)
                .hasMessageStartingWith(path + ": ")
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        JobException.class,
                        e -> assertThat(e.problem().reason()).isEqualTo(Reason.InvalidSpec));
    }
}
