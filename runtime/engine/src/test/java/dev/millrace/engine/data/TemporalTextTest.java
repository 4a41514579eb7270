package dev.millrace.engine.data;

import static dev.millrace.engine.data.Texts.embedded;
import static dev.millrace.engine.data.Texts.outcome;
import static dev.millrace.engine.data.Texts.pick;
import static dev.millrace.engine.data.Texts.printed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** java.time is the reference. */
class TemporalTextTest {
    private static final int ROUNDS = 10_000;
    private static final long FIRST = Instant.parse("0000-01-02T00:00:00Z").toEpochMilli();
    private static final long LAST = Instant.parse("9999-12-31T00:00:00Z").toEpochMilli();
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS");

    private final Random random = new Random(1);
    private final TimestampText paris = new TimestampText(ZoneId.of("Europe/Paris"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-01-05T10:00:00Z                    | 2026-01-05T10:00:00Z
            2026-01-05 10:00:00                     | 2026-01-05T09:00:00Z
            2026-07-05T10:00:00.5                   | 2026-07-05T08:00:00.500Z
            2026-01-05T10:00:00,25Z                 | 2026-01-05T10:00:00.250Z
            2026-01-05T10:00:00.999999999999Z       | 2026-01-05T10:00:00.999Z
            2026-01-05t10:00:00.999999999999z       | 2026-01-05T10:00:00.999Z
            1969-12-31T23:59:59.9999Z               | 1969-12-31T23:59:59.999Z
            2026-01-05T10:00:00+05:30               | 2026-01-05T04:30:00Z
            2026-01-05T10:00:00-0330                | 2026-01-05T13:30:00Z
            2026-01-05 10:00:00+02                  | 2026-01-05T08:00:00Z
            2026-01-05 10:00:00 +0200               | 2026-01-05T08:00:00Z
            2026-01-05 10:00:00.123456 UTC          | 2026-01-05T10:00:00.123Z
            2026-01-05 10:00:00 Asia/Tokyo          | 2026-01-05T01:00:00Z
            2026-10-25T02:30+01:00[Europe/Paris]    | 2026-10-25T01:30:00Z
            2026-10-25 02:30:00                     | 2026-10-25T00:30:00Z
            2026-03-29 02:30:00                     | 2026-03-29T01:30:00Z
            ' 2026-1-5 9:05 '                       | 2026-01-05T08:05:00Z
            2024-02-29                              | 2024-02-28T23:00:00Z
            """)
    void readsTimestampsAsProducersWriteThem(String text, Instant expected) {
        assertThat(Instant.ofEpochMilli(paris.parse(embedded(text)))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "1767607200000",
                "05.01.2026 10:00:00",
                "26-01-05 10:00:00",
                "0000-00-00 00:00:00",
                "2026-02-29 10:00:00",
                "2026-01-05T",
                "2026-01-05T10",
                "2026-01-05T24:00:00",
                "2026-01-05T23:59:60Z",
                "2026-01-05T10:00:00.",
                "2026-01-05T10:00:00+19:00",
                "2026-01-05T10:00:00+01:60",
                "2026-01-05T10:00:00Z+01:00",
                "2026-01-05T10:00:00+01:00Z",
                "2026-01-05 10:00:00 PM",
                "2026-01-05 10:00:00 Mars/Olympus",
                "+292278994-08-17T07:12:55.807Z"
            })
    void refusesOtherTimestampsWithoutQuotingThem(String text) {
        assertThatThrownBy(() -> paris.parse(embedded(text)))
                .isInstanceOf(BadRowException.class)
                .hasMessage("the text is not a valid timestamp such as 2026-01-05T10:00:00Z");
    }

    @ParameterizedTest
    @CsvSource({
        "2026-01-05, 2026-01-05",
        "' 2026-1-5', 2026-01-05",
        "0000-01-01, 0000-01-01",
        "2000-02-29, 2000-02-29",
        "1900-02-29, refused",
        "2026-13-01, refused",
        "2026/01/05, refused",
        "20260105, refused",
        "2026-01-05T10:00:00, refused"
    })
    void aDateMustBeInTheCalendar(String text, String expected) {
        assertThat(outcome(() -> printed(out -> DateText.print(DateText.parse(embedded(text)), out))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "00:00:00, 00:00:00",
        "23:59:59.9999, 23:59:59.999",
        "9:05, 09:05:00",
        "9:05:01.25, 09:05:01.250",
        "24:00:00, refused",
        "10:60:00, refused",
        "10, refused",
        "10:00.5, refused",
        "10:00:00Z, refused"
    })
    void aTimeMustBeOnTheClock(String text, String expected) {
        assertThat(outcome(() -> printed(out -> TimeText.print(TimeText.parse(embedded(text)), out))))
                .isEqualTo(expected);
    }

    @Test
    void everyYearAndOffsetIsReadAndPrintedAsJavaTimeDoes() {
        for (int round = 0; round < ROUNDS; round++) {
            Instant instant = Instant.ofEpochMilli(random.nextLong(FIRST, LAST)).plusNanos(random.nextInt(1_000_000));
            OffsetDateTime written = instant.atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-72, 73) * 900));
            LocalDate date = written.toLocalDate();

            assertThat(paris.parse(embedded(written.toString())))
                    .as("%s", written)
                    .isEqualTo(instant.toEpochMilli());
            assertThat(printed(out -> paris.printUtc(instant.toEpochMilli(), out)))
                    .isEqualTo(LOCAL.format(instant.atOffset(ZoneOffset.UTC)).replace(' ', 'T') + "Z");
            assertThat(DateText.parse(embedded(date.toString()))).isEqualTo(date.toEpochDay());
        }
    }

    @Test
    void aComputedTimestampOutsideTheUsualYearsPrintsWithASign() {
        assertThat(printed(out -> paris.printUtc(Long.MIN_VALUE, out))).isEqualTo("-292275055-05-16T16:47:04.192Z");
    }

    @Test
    void aTimestampWithOneWrongCharacterFaresAsInJavaTime() {
        for (int round = 0; round < ROUNDS; round++) {
            StringBuilder text =
                    new StringBuilder(pick(random, "2024-02-29T23:59:59.123+01:30", "2026-10-31T10:20:30.000-11:00"));
            text.setCharAt(
                    random.nextInt(text.length()),
                    pick(random, "0", "1", "2", "3", "6", "9", "/", ";", "x", "é")
                            .charAt(0));
            assertThat(outcome(() -> paris.parse(embedded(text.toString()))))
                    .as("%s", text)
                    .isEqualTo(outcome(
                            DateTimeException.class,
                            () -> OffsetDateTime.parse(text).toInstant().toEpochMilli()));
        }
    }

    /** Lord Howe's clocks move by half an hour, Apia skipped a day, and Sao Paulo's moved at midnight. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Europe/Paris",
                "America/Sao_Paulo",
                "Australia/Lord_Howe",
                "Pacific/Apia",
                "Africa/Casablanca",
                "UTC",
                "-03:30"
            })
    void localTimesAroundChangesOfTheClocksAgreeWithJavaTime(ZoneId zone) {
        TimestampText timestamps = new TimestampText(zone);
        for (int round = 0; round < 300; round++) {
            Instant some = Instant.ofEpochSecond(random.nextLong(-3_000_000_000L, 3_000_000_000L));
            ZoneOffsetTransition change = zone.getRules().nextTransition(some);
            Instant centre = change == null ? some : change.getInstant();
            for (int step = 0; step < 10; step++) {
                long halfHours = random.nextBoolean() ? random.nextInt(-3, 4) : random.nextInt(-200, 200);
                Instant instant = centre.plusMillis(halfHours * 1_800_000 + random.nextInt(-1, 2));
                LocalDateTime local =
                        LocalDateTime.ofInstant(instant, zone.getRules().getOffset(some));

                assertThat(timestamps.parse(embedded(LOCAL.format(local))))
                        .as("%s", local)
                        .isEqualTo(local.atZone(zone).toInstant().toEpochMilli());
                assertThat(printed(out -> timestamps.printLocal(instant.toEpochMilli(), out)))
                        .isEqualTo(LOCAL.format(instant.atZone(zone)));
            }
        }
    }
}
