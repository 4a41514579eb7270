package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.crd.job.Source;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.sql.expr.Types;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Flink has no answer to, or a different one: the limits, the faults, and the order of a map. */
class NestedValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        array<int not null>                | [ 1 , null,"3" ]                   | [1,null,3]
        INT ARRAY ARRAY                    | [[],null,[1]]                      | [[],null,[1]]
        ROW(a INT 'doc', `b ``c` STRING)   | {"x":[{}],"b `c":{"k": 1},"a":1}   | {"a":1,"b `c":"{\\"k\\":1}"}
        ROW<a STRING, b STRING>            | {"a":"\\n","\\u0062":"\\t"}           | {"a":"\\n","b":"\\t"}
        MAP<INT, ARRAY<DECIMAL(4, 1)>>     | {"10":[1.25],"9":null,"-1":[]}     | {"-1":[],"9":null,"10":[1.3]}
        ARRAY<ROW<d DATE, y BYTES>>        | [{"d":"2026-01-05","y":"aGk="},{}] | [{"d":"2026-01-05","y":"aGk="},{"d":null,"y":null}]
        ARRAY<DOUBLE>                      | ["NaN",1]                          | ["NaN",1.0]
        """)
    void readsAndWritesJson(String type, String value, String written) {
        assertThat(select("x", type, value)).isEqualTo(written);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        ARRAY<INT>              | {"secret":1}        | column `x` (ARRAY<INT>): the value is an object
        ARRAY<INT>              | "secret"            | column `x` (ARRAY<INT>): the value is text
        ROW<a INT>              | 5                   | the value is a number
        ROW<a ARRAY<INT>>       | {"a":["secret"]}    | column `x.a.element` (INT)
        MAP<INT, INT>           | {"secret":1}        | column `x.key` (INT)
        ARRAY<INT>              | [1,]                | malformed JSON at byte 8
        ARRAY<INT>              | [1 2]               | expected ',' or ']'
        MAP<STRING, INT>        | {"secret" 1}        | expected ':'
        """)
    void namesThePartThatCannotBeRead(String type, String value, String message) {
        assertThatThrownBy(() -> select("x", type, value))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        ELEMENT(ARRAY[x, x])                              | more than one element
        MAP_FROM_ARRAYS(ARRAY[x], ARRAY[1, 2])            | differ in length
        CAST(ARRAY[x] AS ARRAY<INT>)                      | not an integer
        JSON_VALUE(x, '$.a' ERROR ON ERROR)               | ERROR ON ERROR
        JSON_QUERY(x, 'lax $.a' ERROR ON EMPTY)           | ERROR ON EMPTY
        JSON_EXISTS(x, '$.a' ERROR ON ERROR)              | ERROR ON ERROR
        JSON_ARRAY(JSON(x))                               | the text is not JSON
        REPEAT('[', 100000) IS JSON                       | deeper than 256 levels
        SPLIT(REPEAT('x', 5000000), '')                   | 8 MiB
        """)
    void makesABadRecord(String expression, String message) {
        assertThatThrownBy(() -> select(expression, "STRING", "\"secret\""))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        MAP_KEYS(x)                                                   | ["a","b","c"]
        CAST(x AS STRING)                                             | "{a=2, b=1, c=NULL}"
        x = MAP['c', NULL, 'a', 2, 'b', 1]                            | true
        MAP[CAST(NULL AS STRING), 1]                                  | {"null":1}
        JSON_VALUE('[3]', '$[0]' RETURNING DECIMAL(3, 1))             | 3.0
        JSON_VALUE('["x"]', '$[0]' RETURNING INT DEFAULT -1 ON ERROR) | -1
        JSON_QUERY('[1,2,3]', '$[?(@ in [1, 3])]')                    | "[1,3]"
        JSON_UNQUOTE(JSON_QUOTE('😀'))                                | "😀"
        CAST('a' AS BINARY(3))                                        | "YQAA"
        """)
    void evaluates(String expression, String value) {
        assertThat(select(expression, "MAP<STRING, INT>", "{\"b\":1,\"c\":null,\"a\":2}"))
                .isEqualTo(value);
    }

    @Test
    void countsTheDistinctRowsThatHaveNoNull() {
        assertThat(Recorded.run("n", "SELECT 1 AS total, COUNT(DISTINCT ok, id > 0) AS c FROM n", "total")
                        .rows())
                .containsExactly("{\"total\":1,\"c\":2}");
    }

    @Test
    void unnestsAFieldThatIsNamedWithoutItsTable() {
        Source source = Jobs.source("t", "x ROW<ids ARRAY<INT>>");
        assertThat(Recorded.run(source, List.of("{\"x\":{\"ids\":[1,2]}}"), "SELECT id FROM t, UNNEST(x.ids) AS u (id)")
                        .rows())
                .containsExactly("{\"id\":1}", "{\"id\":2}");
    }

    @Test
    void suggestsAField() {
        assertThatThrownBy(() -> select("x.citty", "ROW<city STRING>", "{}"))
                .hasMessageContaining("did you mean x.city?");
    }

    @Test
    void convertsTheDeepestType() {
        int depth = Types.MAX_NESTING;
        String value = "[".repeat(depth) + "1" + "]".repeat(depth);
        assertThat(select("JSON_STRING(CAST(x AS " + arrays(depth, "BIGINT") + "))", arrays(depth, "INT"), value))
                .isEqualTo('"' + value + '"');
    }

    @Test
    void convertsTheWidestType() {
        String type = IntStream.range(0, Types.MAX_PARTS)
                .mapToObj(i -> "f" + i + " INT")
                .collect(Collectors.joining(", ", "ROW<", ">"));
        assertThat(select("JSON_STRING(x)", type, "{\"f999\":1}")).endsWith("\\\"f999\\\":1}\"");
    }

    @Test
    void refusesTypesPastTheLimits() {
        String doubled = "SELECT x FROM " + "(SELECT ROW(x, x) AS x FROM ".repeat(12) + "t" + ")".repeat(12);
        assertThatThrownBy(() -> Jobs.plan(Jobs.source("t", "x INT"), doubled))
                .hasMessageContaining("more than 1000 fields");
        for (String type : List.of(arrays(17, "INT"), arrays(3000, "INT"), "INT" + " ARRAY".repeat(3000))) {
            assertThatThrownBy(() -> select("x", type, "null")).hasMessageContaining("more than 16 levels");
            assertThatThrownBy(() -> select("CAST(NULL AS " + type + ")", "INT", "null"))
                    .hasMessageContaining("more than 16 levels");
        }
    }

    @Test
    void keepsAFieldsNameOutOfTheCode() {
        String name = "*/%s);System.exit(1);//";
        String expression = "JSON_STRING(x) || CAST(x.`" + name + "` AS STRING)";
        assertThat(select(expression, "ROW<`" + name + "` INT>", "{\"" + name + "\":1}"))
                .isEqualTo("\"{\\\"" + name + "\\\":1}1\"");
    }

    private static String arrays(int depth, String element) {
        return "ARRAY<".repeat(depth) + element + ">".repeat(depth);
    }

    /** The sink's JSON for an expression over the one column x of one record. */
    private static String select(String expression, String type, String json) {
        Source source = Jobs.source("t", "x " + type);
        String row = Recorded.run(source, List.of("{\"x\":" + json + "}"), "SELECT " + expression + " AS y FROM t")
                .rows()
                .get(0);
        return row.substring("{\"y\":".length(), row.length() - 1);
    }
}
