package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the types and values of nested, conditional and JSON expressions with those that Apache Flink 2.2.1 gave. */
class NestedAgreementTest {
    static Stream<Arguments> expressions() {
        return recorded("expressions.tsv");
    }

    static Stream<Arguments> queries() {
        return recorded("queries.tsv");
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("expressions")
    void anExpressionHasFlinksTypeAndValues(String table, String expression, String type, String values) {
        Recorded.Result result = Recorded.run(table, "SELECT " + expression + " FROM " + table);

        assertThat(result.columns().get(0).type()).hasToString(type);
        assertThat(result.rows()).map(row -> Recorded.values(row).get(0)).isEqualTo(Recorded.values(values));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("queries")
    void aQueryHasFlinksColumnsAndFinalRows(String sql, String key, String columns, String rows) {
        Recorded.Result result = Recorded.run("n", sql, key.isEmpty() ? new String[0] : new String[] {key});

        assertThat(result.columns())
                .map(column -> column.name() + " " + column.type())
                .containsExactly(columns.split("; "));
        assertThat(result.rows())
                .<Object>map(Recorded::values)
                .containsExactlyInAnyOrderElementsOf(Recorded.values(rows));
    }

    private static Stream<Arguments> recorded(String file) {
        return Recorded.lines(file).stream().map(line -> Arguments.of((Object[]) line.split("\t")));
    }
}
