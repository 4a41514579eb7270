package dev.millrace.engine.data;

import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times of day, as milliseconds since midnight, to and from text such as {@code 10:00:00.250}. */
public final class TimeText {
    /** Of {@code 10:00:00}. */
    static final int LENGTH = 8;

    /** Also reads {@code 9:05}, and a fraction of any length. */
    private static final Pattern ANY_FORM =
            Pattern.compile("(\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(?:[.,](\\d{1,3})\\d*+)?)?");

    private static final long MIDNIGHT = 0x30303a30303a3030L;

    /** Added to each byte's difference from MIDNIGHT, sets its top bit unless it is a digit, or exactly a colon. */
    private static final long EXCESS = 0x76767f76767f7676L;

    private TimeText() {}

    /**
     * Digits beyond the millisecond are dropped.
     *
     * @throws BadRowException unless the text, less blanks around it, is a time of day
     */
    public static int parse(Slice text) {
        byte[] bytes = text.array();
        int end = text.offset() + text.length();
        int fraction = text.offset() + LENGTH;
        int millis = fraction <= end ? read(bytes, text.offset()) : -1;
        if (millis >= 0 && fractionEnd(bytes, fraction, end) == end) {
            return millis + fraction(bytes, fraction, end);
        }
        try {
            return readAny(text.toString().trim()).get(ChronoField.MILLI_OF_DAY);
        } catch (DateTimeException e) {
            throw new BadRowException("the text is not a valid time such as 10:00:00");
        }
    }

    /** Throws DateTimeException unless the text is a time of day. */
    static LocalTime readAny(String text) {
        Matcher parts = ANY_FORM.matcher(text);
        if (!parts.matches()) {
            throw new DateTimeException("Not a time of day");
        }
        String millis = (Objects.requireNonNullElse(parts.group(4), "") + "000").substring(0, 3);
        return LocalTime.of(
                Integer.parseInt(parts.group(1)),
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(Objects.requireNonNullElse(parts.group(3), "0")),
                Integer.parseInt(millis) * 1_000_000);
    }

    /** Reads {@link #LENGTH} bytes in the usual form, or gives a negative number. */
    static int read(byte[] bytes, int at) {
        long digits = (long) Ascii.WORDS.get(bytes, at) ^ MIDNIGHT;
        long pairs = digits * 10 + (digits >>> 8);
        int hour = (int) pairs & 0xff;
        int minute = (int) (pairs >>> 24) & 0xff;
        int second = (int) (pairs >>> 48) & 0xff;
        boolean valid =
                ((digits | (digits + EXCESS)) & 0x8080808080808080L) == 0 && hour < 24 && minute < 60 && second < 60;
        return valid ? ((hour * 60 + minute) * 60 + second) * 1000 : -1;
    }

    /** The position after the point and digits at {@code at}, or {@code at} if there are none. */
    static int fractionEnd(byte[] bytes, int at, int end) {
        boolean present = at + 1 < end && (bytes[at] == '.' || bytes[at] == ',') && Ascii.isDigit(bytes[at + 1]);
        return present ? Ascii.skipDigits(bytes, at + 2, end) : at;
    }

    /** The milliseconds of a fraction that {@link #fractionEnd} has found. */
    static int fraction(byte[] bytes, int at, int end) {
        int length = end - at;
        return (length > 1 ? (bytes[at + 1] - '0') * 100 : 0)
                + (length > 2 ? (bytes[at + 2] - '0') * 10 : 0)
                + (length > 3 ? bytes[at + 3] - '0' : 0);
    }

    /** Writes the milliseconds only if there are some. */
    public static void print(long millisOfDay, ByteSink out) {
        printWithMillis((int) millisOfDay, out);
        if (millisOfDay % 1000 == 0) {
            out.setSize(out.size() - ".000".length());
        }
    }

    static void printWithMillis(int millisOfDay, ByteSink out) {
        int seconds = millisOfDay / 1000;
        int minutes = seconds / 60;
        int millis = millisOfDay - seconds * 1000;
        byte[] bytes = out.reserve(LENGTH + 4);
        int at = out.size();
        Ascii.putTwoDigits(bytes, at, minutes / 60);
        bytes[at + 2] = ':';
        Ascii.putTwoDigits(bytes, at + 3, minutes % 60);
        bytes[at + 5] = ':';
        Ascii.putTwoDigits(bytes, at + 6, seconds - minutes * 60);
        bytes[at + 8] = '.';
        bytes[at + 9] = (byte) ('0' + millis / 100);
        Ascii.putTwoDigits(bytes, at + 10, millis % 100);
        out.setSize(at + LENGTH + 4);
    }
}
