package dev.millrace.sql;

import static dev.millrace.sql.Jobs.plan;
import static dev.millrace.sql.Jobs.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.engine.data.BadRowException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules that are Millrace's own, where Flink wraps around, gives NULL or has no answer. Each x has one row. */
class ExpressionTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
        TINYINT;       127;                  x + x;                        overflow
        SMALLINT;      -32768;               -x;                           overflow
        INT;           2147483647;           x + 1;                        overflow
        INT;           -2147483648;          x / -1;                       overflow
        INT;           -2147483648;          ABS(x);                       overflow
        INT;           2147483647;           ROUND(x, -1);                 overflow
        BIGINT;        -9223372036854775808; x - 1;                        overflow
        BIGINT;        -9223372036854775808; x / -1;                       overflow
        BIGINT;        4294967296;           x * x;                        overflow
        BIGINT;        2147483648;           CAST(x AS INT);               overflow
        FLOAT;         3e38;                 x * x;                        overflow
        DOUBLE;        1e308;                x * 10;                       overflow
        DOUBLE;        1e19;                 CAST(x AS BIGINT);            overflow
        DOUBLE;        1e39;                 CAST(x AS FLOAT);             overflow
        DOUBLE;        NaN;                  CAST(x AS INT);               not a number
        DOUBLE;        Infinity;             CAST(x AS DECIMAL(9,2));      not a finite number
        DECIMAL(4,2);  99.95;                CAST(x AS DECIMAL(3,1));      overflow
        DECIMAL(38,0); 9e37;                 x + x;                        overflow
        INT;           0;                    1 / x;                        division by zero
        INT;           0;                    MOD(1, x);                    division by zero
        DOUBLE;        0;                    1 / x;                        division by zero
        DECIMAL(4,2);  0;                    1.5 / x;                      division by zero
        DECIMAL(38,2); 0;                    1.5 / x;                      division by zero
        DECIMAL(38,2); 0;                    MOD(1.5, x);                  division by zero
        STRING;        secret;               CAST(x AS INT);               not an integer
        STRING;        secret;               CAST(x AS BOOLEAN);           not a boolean
        STRING;        secret;               CAST(x AS DATE);              not a valid date
        STRING;        2026-02-30 00:00:00;  CAST(x AS TIMESTAMP);         not a valid timestamp
        STRING;        secret!;              FROM_BASE64(x);               not Base64
        STRING;        secret;               REPEAT(x, 2000000000);        longer than 8 MiB
        STRING;        secret;               LPAD(x, 2000000000, x);       longer than 8 MiB
        STRING;        secret;               INSTR(x, x, 1, 0);            must be 1 or more
        STRING;        a;                    REGEXP(REPEAT(x, 60), '(.*a){20}b'); more than 100000000 steps
        """)
    void aBadRowNamesTheExpressionAndTheCauseButNotTheValue(String type, String x, String expression, String cause) {
        assertThatThrownBy(() -> evaluate(type, x, expression))
                .isInstanceOf(BadRowException.class)
                .hasMessageStartingWith(expression + ": ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
        INT;           0;      CASE WHEN x = 0 THEN -1 ELSE 1 / x END;    -1
        INT;           0;      IF(x <> 0, 1 / x, -1);                     -1
        INT;           0;      x <> 0 AND 1 / x > 0;                      false
        INT;           0;      x = 0 OR 1 / x > 0;                        true
        INT;           0;      COALESCE(x, 1 / x);                        0
        INT;           1;      IF(x = 1, 1, 1 / 0);                       1
        INT;           NULL;   x / 0;                                     NULL
        INT;           300;    TRY_CAST(x AS TINYINT);                    NULL
        INT;           -7;     x / 2;                                     -3
        INT;           -7;     x % 2;                                     -1
        DECIMAL(4,2);  -0.25;  ROUND(x, 1);                               -0.3
        DECIMAL(30,2); -0.25;  CAST(x AS DECIMAL(2,1));                   -0.3
        DECIMAL(4,0);  -1;     x / 2000000;                               -0.00000050000
        FLOAT;         0.5;    x + 1e-10;                                 0.5000000001
        STRING;        😀;     x > 'ｚ';                                  true
        TIMESTAMP;     1969-12-31T23:59:59.999Z; CAST(x AS DATE);         1969-12-31
        TIMESTAMP;     1969-12-31T23:59:59.999Z; CAST(x AS TIME(3));      23:59:59.999
        STRING;        2026-01-05T12:00+02:00; CAST(x AS TIMESTAMP);      2026-01-05T10:00:00Z
        """)
    void evaluatesOnlyWhatIsNeededAndLosesNoPrecision(String type, String x, String expression, String expected) {
        assertThat(evaluate(type, x, expression)).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource({"TRY_CAST(1 / x AS STRING)", "TRY_CAST(1 / x AS INT)"})
    void tryCastForgivesTheConversionAlone(String expression) {
        assertThatThrownBy(() -> evaluate("INT", "0", expression)).hasMessage("1 / x: division by zero");
    }

    private static List<String> evaluate(String type, String x, String expression) {
        return Rows.run(plan(source("t", "x " + type), "SELECT " + expression + " FROM t"), x);
    }
}
