package dev.millrace.sql;

import static dev.millrace.sql.Jobs.sink;
import static dev.millrace.sql.Jobs.source;
import static org.assertj.core.api.Assertions.assertThat;

import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares with the JDK where Flink is no guide: before 1970, and around the changes of a zone's clocks. */
class TimeFunctionsTest {
    private static final String PATTERN = "yyyy-MM-dd HH:mm:ss";

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/New_York", "Australia/Lord_Howe", "America/Sao_Paulo", "+05:45"})
    void partsAndBoundsFollowTheZonesCalendar(ZoneId zone) {
        check(
                zone,
                "YEAR(x), MONTH(x), DAYOFMONTH(x), DAYOFYEAR(x), WEEK(x), EXTRACT(ISODOW FROM x), HOUR(x), MINUTE(x), SECOND(x)",
                time -> List.of(
                        time.getYear(),
                        time.getMonthValue(),
                        time.getDayOfMonth(),
                        time.getDayOfYear(),
                        time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
                        time.getDayOfWeek().getValue(),
                        time.getHour(),
                        time.getMinute(),
                        time.getSecond()));
        check(
                zone,
                "FLOOR(x TO MINUTE), FLOOR(x TO DAY), FLOOR(x TO WEEK), FLOOR(x TO MONTH), x - INTERVAL '5' MONTH",
                time -> List.of(
                        time.toOffsetDateTime().truncatedTo(ChronoUnit.MINUTES).toInstant(),
                        time.toLocalDate().atStartOfDay(zone).toInstant(),
                        time.toLocalDate()
                                .with(TemporalAdjusters.previousOrSame(DayOfWeek.SUNDAY))
                                .atStartOfDay(zone)
                                .toInstant(),
                        time.toLocalDate().withDayOfMonth(1).atStartOfDay(zone).toInstant(),
                        time.toLocalDateTime().minusMonths(5).atZone(zone).toInstant()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/New_York", "Australia/Lord_Howe", "+05:45"})
    @SuppressWarnings("JavaUtilDate")
    void textIsWhatTheJdksFormattersWriteAndRead(ZoneId zone) {
        DateTimeFormatter modern = DateTimeFormatter.ofPattern("dd.MM.yyyy'T'HHmmss,SSS", Locale.US);
        SimpleDateFormat legacy = new SimpleDateFormat(PATTERN, Locale.US);
        legacy.setTimeZone(TimeZone.getTimeZone(zone));
        // A quarter past two is a time that the clocks skip on some nights.
        check(
                zone,
                "DATE_FORMAT(x, $), TO_TIMESTAMP(DATE_FORMAT(x, $), $), FROM_UNIXTIME(#), UNIX_TIMESTAMP(FROM_UNIXTIME(#)), UNIX_TIMESTAMP(DATE_FORMAT(x - INTERVAL '1' DAY, 'yyyy-MM-dd') || ' 02:15:00')"
                        .replace("$", "'dd.MM.yyyy''T''HHmmss,SSS'")
                        .replace("#", "TIMESTAMPDIFF(MINUTE, TO_TIMESTAMP_LTZ(0), x) * CAST(60 AS BIGINT)"),
                time -> {
                    String text = legacy.format(new Date(time.toInstant().toEpochMilli() / 60_000 * 60_000));
                    String night = time.minusHours(24).toLocalDate() + " 02:15:00";
                    return List.of(
                            modern.format(time),
                            LocalDateTime.parse(modern.format(time), modern)
                                    .atZone(zone)
                                    .toInstant(),
                            text,
                            legacy.parse(text, new ParsePosition(0)).getTime() / 1000,
                            legacy.parse(night, new ParsePosition(0)).getTime() / 1000);
                });
    }

    private static void check(ZoneId zone, String columns, Function<ZonedDateTime, List<Object>> expected) {
        List<Instant> instants = instants(zone);
        List<String> rows = Rows.run(
                Jobs.plan(zone, List.of(source("t", "x TIMESTAMP")), sink("out", "SELECT " + columns + " FROM t")),
                instants.stream().map(Instant::toString).toArray(String[]::new));

        for (int i = 0; i < instants.size(); i++) {
            assertThat(rows.get(i))
                    .as("at %s", instants.get(i))
                    .isEqualTo(expected.apply(instants.get(i).atZone(zone)).stream()
                            .map(Object::toString)
                            .collect(Collectors.joining("|")));
        }
    }

    /** From 1850 to 2100; two in three are within an hour or two days of a change of the clocks. */
    private static List<Instant> instants(ZoneId zone) {
        Random random = new Random(1);
        List<Instant> instants = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            Instant any = Instant.ofEpochMilli(random.nextLong(-3_786_825_600_000L, 4_102_444_800_000L));
            ZoneOffsetTransition change = zone.getRules().nextTransition(any);
            Instant near = change == null ? any : change.getInstant();
            instants.addAll(List.of(
                    any,
                    near.plusMillis(random.nextLong(-3_600_000, 3_600_000)),
                    near.plusMillis(random.nextLong(-172_800_000, 172_800_000))));
        }
        return instants;
    }
}
