package dev.millrace.engine.data;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Timestamps, as milliseconds since 1970, to and from text. It remembers the last day, so it belongs to one thread. */
public final class TimestampText {
    private static final long DAY = 86_400_000;
    private static final int TIME_START = DateText.LENGTH + 1;
    private static final int TIME_END = TIME_START + TimeText.LENGTH;
    private static final long UNUSUAL = Long.MIN_VALUE;

    /** Only splits the text. Java writes a zone in brackets after the offset, which alone decides the instant. */
    private static final Pattern ANY_FORM = Pattern.compile("(?<date>[-\\d]++)(?:[Tt ](?<time>[\\d:.,]++)"
            + " ?(?:(?<offset>[Zz]|[-+][\\d:]++)(?:\\[[-+\\w/:]++])?|(?<zone>[A-Z][-+\\w/:]++))?)?");

    private final ZoneId zone;
    private final WallClock clock;

    // The date last read, as its first and its last eight bytes, and the date last printed.
    private long readHead;
    private long readTail;
    private int readDay = DateText.INVALID;
    private final ByteSink printedDate = new ByteSink(2 * Long.BYTES);
    private long printedDay = Long.MIN_VALUE;

    /** @param zone of text without one, and of {@link #printLocal} */
    public TimestampText(ZoneId zone) {
        this.zone = zone;
        this.clock = new WallClock(zone);
    }

    /**
     * Reads a date, then optionally {@code T} or a space and a time, then optionally {@code Z}, an offset or a zone.
     * Digits beyond the millisecond are dropped.
     *
     * @throws BadRowException if the text, less blanks around it, is anything else, or not in the calendar
     */
    public long parse(Slice text) {
        long millis = text.length() >= TIME_END
                ? readUsual(text.array(), text.offset(), text.offset() + text.length())
                : UNUSUAL;
        if (millis != UNUSUAL) {
            return millis;
        }
        try {
            return readAny(text.toString().trim());
        } catch (DateTimeException e) {
            throw new BadRowException("the text is not a valid timestamp such as 2026-01-05T10:00:00Z");
        }
    }

    private long readAny(String text) {
        Matcher parts = ANY_FORM.matcher(text);
        if (!parts.matches()) {
            throw new DateTimeException("Not a timestamp");
        }
        String time = parts.group("time");
        String offset = parts.group("offset");
        String written = offset == null ? parts.group("zone") : offset.toUpperCase(Locale.ROOT);
        return resolve(
                LocalDate.parse(parts.group("date"), DateText.ANY_FORM),
                time == null ? null : TimeText.readAny(time),
                written == null ? null : ZoneId.of(written));
    }

    /** The instant of a text's parts: at midnight if it has no time, and in this zone if it has none. */
    public long resolve(LocalDate date, @Nullable LocalTime time, @Nullable ZoneId written) {
        return ZonedDateTime.of(date, time == null ? LocalTime.MIDNIGHT : time, written == null ? zone : written)
                .toInstant()
                .toEpochMilli();
    }

    private long readUsual(byte[] bytes, int at, int end) {
        int day = readDay(bytes, at);
        int time = TimeText.read(bytes, at + TIME_START);
        byte separator = bytes[at + DateText.LENGTH];
        if (day == DateText.INVALID || time < 0 || (separator != 'T' && separator != ' ')) {
            return UNUSUAL;
        }
        int suffix = TimeText.fractionEnd(bytes, at + TIME_END, end);
        long local = day * DAY + time + TimeText.fraction(bytes, at + TIME_END, suffix);
        if (suffix == end) {
            return clock.toInstant(local);
        }
        return suffix + 1 == end && bytes[suffix] == 'Z' ? local : lessOffset(local, bytes, suffix, end);
    }

    private int readDay(byte[] bytes, int at) {
        long head = (long) Ascii.WORDS.get(bytes, at);
        long tail = (long) Ascii.WORDS.get(bytes, at + 2);
        if (head != readHead || tail != readTail) {
            readHead = head;
            readTail = tail;
            readDay = DateText.read(bytes, at);
        }
        return readDay;
    }

    /** Reads {@code +01}, {@code +0100} or {@code +01:00}. */
    private static long lessOffset(long local, byte[] bytes, int at, int end) {
        int length = end - at;
        boolean shaped = length == 3 || length == 5 || (length == 6 && bytes[at + 3] == ':');
        if (!shaped || (bytes[at] != '+' && bytes[at] != '-')) {
            return UNUSUAL;
        }
        int hours = Ascii.twoDigits(bytes, at + 1);
        int minutes = length == 3 ? 0 : Ascii.twoDigits(bytes, end - 2);
        if ((hours | minutes) < 0 || hours >= 18 || minutes >= 60) {
            return UNUSUAL;
        }
        long offset = (hours * 60 + minutes) * 60_000L;
        return bytes[at] == '-' ? local + offset : local - offset;
    }

    /** Writes {@code 2026-01-05T10:00:00.000Z}, whatever the zone. */
    public void printUtc(long millis, ByteSink out) {
        print(millis, 'T', out);
        out.write('Z');
    }

    /** Writes {@code 2026-01-05 10:00:00.000}, as the zone's clocks show it. */
    public void printLocal(long millis, ByteSink out) {
        print(clock.toLocal(millis), ' ', out);
    }

    private void print(long millis, char separator, ByteSink out) {
        long day = Math.floorDiv(millis, DAY);
        if (day != printedDay) {
            printedDay = day;
            printedDate.setSize(0);
            DateText.print(day, printedDate);
        }
        // Two words hold any date, and are quicker than an array copy.
        byte[] bytes = out.reserve(2 * Long.BYTES);
        int at = out.size();
        Ascii.WORDS.set(bytes, at, (long) Ascii.WORDS.get(printedDate.array(), 0));
        Ascii.WORDS.set(bytes, at + Long.BYTES, (long) Ascii.WORDS.get(printedDate.array(), Long.BYTES));
        out.setSize(at + printedDate.size());
        out.write(separator);
        TimeText.printWithMillis((int) (millis - day * DAY), out);
    }
}
