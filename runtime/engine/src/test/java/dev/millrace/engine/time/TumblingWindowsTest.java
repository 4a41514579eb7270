package dev.millrace.engine.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.engine.data.BadRowException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TumblingWindowsTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a start is inside,       PT10S, PT0S,  UTC,               2026-01-05T10:00:10Z,     2026-01-05T10:00:10Z, 2026-01-05T10:00:20Z",
        "before 1970,             PT10S, PT0S,  UTC,               1969-12-31T23:59:59.999Z, 1969-12-31T23:59:50Z, 1970-01-01T00:00:00Z",
        "a negative offset,       PT1H,  PT-5M, UTC,               2026-01-05T10:00:00Z,     2026-01-05T09:55:00Z, 2026-01-05T10:55:00Z",
        "hours of a zone,         PT1H,  PT0S,  Asia/Kolkata,      2026-01-05T10:40:00Z,     2026-01-05T10:30:00Z, 2026-01-05T11:30:00Z",
        "a day at a fixed offset, P1D,   PT0S,  +05:30,            2026-01-05T19:00:00Z,     2026-01-05T18:30:00Z, 2026-01-06T18:30:00Z",
        "a day of 23 hours,       P1D,   PT0S,  Europe/Berlin,     2026-03-29T12:00:00Z,     2026-03-28T23:00:00Z, 2026-03-29T22:00:00Z",
        "a day of 25 hours,       P1D,   PT0S,  Europe/Berlin,     2026-10-25T22:30:00Z,     2026-10-24T22:00:00Z, 2026-10-25T23:00:00Z",
        "a day with no midnight,  P1D,   PT0S,  America/Sao_Paulo, 2018-11-04T12:00:00Z,     2018-11-04T03:00:00Z, 2018-11-05T02:00:00Z",
    })
    void findsTheWindow(
            String name, Duration size, Duration offset, ZoneId zone, Instant time, Instant start, Instant end) {
        TumblingWindows windows = new TumblingWindows(size.toMillis(), offset.toMillis(), zone);

        assertThat(Instant.ofEpochMilli(windows.start(time.toEpochMilli()))).isEqualTo(start);
        assertThat(Instant.ofEpochMilli(windows.end(start.toEpochMilli()))).isEqualTo(end);
    }

    /** Apia skipped a whole day in 2011, Havana repeats midnight, and Lord Howe's clocks move by half an hour. */
    @ParameterizedTest
    @CsvSource({
        "Europe/Berlin, 150",
        "Pacific/Apia, 0",
        "America/Havana, 0",
        "America/Havana, 30",
        "Australia/Lord_Howe, 135"
    })
    void daysLeaveNoGapAndNeverOverlapWhereverTheClocksChange(ZoneId zone, int offsetMinutes) {
        Supplier<TumblingWindows> days =
                () -> new TumblingWindows(Duration.ofDays(1).toMillis(), offsetMinutes * 60_000L, zone);
        TumblingWindows walker = days.get();
        long start = walker.start(Instant.parse("2011-01-01T00:00:00Z").toEpochMilli());
        for (int day = 0; day < 400; day++) {
            long end = walker.end(start);
            assertThat(end).isGreaterThan(start);
            for (long time : new long[] {start, start + 1_800_000, start + 3_600_000, end - 1_800_000, end - 1}) {
                assertThat(days.get().start(time)).isEqualTo(start);
            }
            start = end;
        }
    }

    @Test
    void aTimeAtTheEndOfTheRangeIsABadRow() {
        TumblingWindows windows = new TumblingWindows(10, 0, ZoneOffset.UTC);

        assertThatThrownBy(() -> windows.start(Long.MAX_VALUE)).isInstanceOf(BadRowException.class);
    }
}
