package dev.millrace.engine.aggregate;

import static dev.millrace.engine.harness.Plans.BIGINT;
import static dev.millrace.engine.harness.Plans.DOUBLE;
import static dev.millrace.engine.harness.Plans.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.harness.Plans;
import dev.millrace.engine.harness.Recorder;
import dev.millrace.engine.harness.TextCodecs;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.plan.Aggregate.Function;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Surroundings;
import dev.millrace.engine.preview.InMemoryJob;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The edges of the types, which random rows do not reach. Each runs through the preview's job. */
class ResultsTest {
    private static final DataType INT = DataType.of(DataType.Kind.INT);
    private static final String MAX = Long.toString(Long.MAX_VALUE);
    private static final String MIN = Long.toString(Long.MIN_VALUE);

    @Test
    void aGlobalAggregateOverNoRowsEmitsNothing() {
        assertThat(run(Plans.aggregation(Plans.fields(BIGINT), 0, null, List.of(Plans.COUNT_ALL))))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Function.class)
    void overNullsAloneCountIsZeroAndTheRestAreNull(Function function) {
        assertThat(result(function, BIGINT, BIGINT, "null", "null"))
                .isEqualTo(function == Function.COUNT ? "0" : "null");
    }

    @Test
    void aSumMayGoFromOneEndOfItsRangeToTheOther() {
        assertThat(result(Function.SUM, BIGINT, BIGINT, MAX, MIN, MAX, MIN, "2", MIN))
                .isEqualTo(MIN);
    }

    @Test
    void anAverageIsExactWhereItsSumWouldOverflow() {
        assertThat(result(Function.AVG, BIGINT, BIGINT, MAX, MAX, MAX)).isEqualTo(MAX);
        assertThat(result(Function.AVG, BIGINT, BIGINT, MIN, MIN, MIN)).isEqualTo(MIN);
    }

    @Test
    void anAverageOfIntegersTruncatesAndOneOfDecimalsRoundsHalfAwayFromZero() {
        DataType cents = DataType.decimal(10, 2);

        assertThat(result(Function.AVG, INT, INT, "-1", "-2")).isEqualTo("-1");
        assertThat(result(Function.AVG, cents, cents, "-0.02", "-0.03")).isEqualTo("-0.03");
    }

    @Test
    void aSumOfSmallDecimalsGrowsPastALong() {
        String[] values = Collections.nCopies(100, "9999999999999999.99").toArray(String[]::new);

        assertThat(result(Function.SUM, DataType.decimal(18, 2), DataType.decimal(38, 2), values))
                .isEqualTo("999999999999999999.00");
    }

    @Test
    void aSumThatDoesNotFitItsTypeIsABadRowThatNamesTheCall() {
        assertOverflows(DataType.of(DataType.Kind.TINYINT), "127", "1");
        assertOverflows(DataType.of(DataType.Kind.SMALLINT), "-32768", "-1");
        assertOverflows(INT, "2147483647", "1");
        assertOverflows(BIGINT, MIN, "-1");
        assertOverflows(DataType.decimal(38, 0), "9".repeat(38), "1");
    }

    @Test
    void nanIsAboveAllNumbers() {
        assertThat(result(Function.MAX, DOUBLE, DOUBLE, "1", "NaN", "Infinity")).isEqualTo("NaN");
        assertThat(result(Function.MIN, DOUBLE, DOUBLE, "NaN", "0.0", "-0.0")).isEqualTo("-0.0");
    }

    @Test
    void bothZerosAreOneKeyAndNullIsAnother() {
        Aggregation count = Plans.aggregation(Plans.fields(DOUBLE), 1, null, List.of(Plans.COUNT_ALL));

        assertThat(run(count, "0.0", "-0.0", "null", "NaN", "NaN", "null"))
                .containsExactlyInAnyOrder("0.0|2", "null|2", "NaN|2");
    }

    @Test
    void theEndOfTheInputClosesADayOfTwentyThreeHours() {
        long start = Instant.parse("2021-03-27T23:00:00Z").toEpochMilli();
        long end = start + Duration.ofHours(23).toMillis();
        Plans.Tumble days = new Plans.Tumble(0, Duration.ofDays(1).toMillis(), 0, ZoneId.of("Europe/Berlin"));
        Aggregation count = Plans.aggregation(Plans.fields(TIMESTAMP), 0, days, List.of(Plans.COUNT_ALL));

        assertThat(run(count, Long.toString(start), Long.toString(end - 2))).containsExactly(start + "|" + end + "|2");
    }

    private static void assertOverflows(DataType type, String... values) {
        assertThatThrownBy(() -> result(Function.SUM, type, type, values))
                .isInstanceOf(BadRowException.class)
                .hasMessageStartingWith("SUM(f0) overflows " + type);
    }

    private static String result(Function function, DataType argument, DataType result, String... values) {
        Aggregate call = Plans.call(function, 0, result);
        return String.join("\n", run(Plans.aggregation(Plans.fields(argument), 0, null, List.of(call)), values));
    }

    private static List<String> run(Aggregation aggregation, String... lines) {
        Recorder output = new Recorder();
        try (InMemoryJob job = new InMemoryJob(
                Plans.of(aggregation), new TextCodecs(), Surroundings.of(InstantSource.system()), output::sink)) {
            Stream.of(lines).forEach(line -> job.feed(Plans.SOURCE, TextCodecs.bytes(line)));
            job.finish();
        }
        return output.takeLines();
    }
}
