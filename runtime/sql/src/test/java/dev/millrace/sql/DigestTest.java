package dev.millrace.sql;

import static dev.millrace.sql.Jobs.ORDERS;
import static dev.millrace.sql.Jobs.plan;
import static dev.millrace.sql.Jobs.sink;
import static dev.millrace.sql.Jobs.source;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DigestTest {
    private static final String REVENUE = """
            SELECT window_start, UPPER(region) AS r, SUM(CAST(amount * 1.5 AS DECIMAL(9,1))) AS total
            FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
            WHERE qty <> 0 AND customer LIKE 'a%'
            GROUP BY window_start, window_end, UPPER(region)""";

    /** Job records hold digests. If this one changes, every running job looks edited. */
    @Test
    void staysTheSameFromReleaseToRelease() {
        assertThat(digest(REVENUE)).isEqualTo("a15b07bcfc99d72f35881182e97f681f");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
        " ";        "\t /* and */  "
        SELECT;     select
        UPPER(;     upper (
        region;     `region`
        <>;         !=
        qty <> 0;   (qty <> 0)
        '1' MINUTE; '60' SECOND
        """)
    void ignoresHowTheQueryIsWritten(String before, String after) {
        assertThat(digest(REVENUE.replace(before, after))).isEqualTo(digest(REVENUE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
        'a%';       'A%'
        'a%';       'a %'
        1.5;        1.50
        (9,1);      (9,2)
        SUM;        MAX
        CAST;       TRY_CAST
        AS total;   AS revenue
        qty;        id
        AND;        OR
        MINUTE;     HOUR
        """)
    void changesWithWhatTheQueryComputes(String before, String after) {
        assertThat(digest(REVENUE.replace(before, after))).isNotEqualTo(digest(REVENUE));
    }

    @Test
    void dependsOnTheZoneOnlyWhereTheQueryDoes() {
        String day = "SELECT CAST(ts AS DATE) FROM orders";

        assertThat(inTokyo(day)).isNotEqualTo(digest(day));
        assertThat(inTokyo(REVENUE.replace("MINUTE", "DAY"))).isNotEqualTo(digest(REVENUE.replace("MINUTE", "DAY")));
        assertThat(inTokyo(REVENUE)).isEqualTo(digest(REVENUE));
    }

    @Test
    void dependsOnTheColumnsThatAreReadAndOnNoOthers() {
        String sql = "SELECT id FROM orders";

        assertThat(plan(source("orders", "note STRING; id BIGINT"), sql).digests())
                .isEqualTo(plan(sql).digests());
        assertThat(plan(source("orders", "id INT"), sql).digests())
                .isNotEqualTo(plan(sql).digests());
    }

    private static String inTokyo(String sql) {
        return plan(ZoneId.of("Asia/Tokyo"), List.of(ORDERS), sink("out", sql))
                .digests()
                .get("out");
    }

    private static String digest(String sql) {
        return plan(sql).digests().get("out");
    }
}
