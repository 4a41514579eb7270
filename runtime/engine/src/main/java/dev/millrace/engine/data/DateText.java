package dev.millrace.engine.data;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Dates, as days since 1970, to and from text such as {@code 2026-01-05}. */
public final class DateText {
    static final int LENGTH = 10;
    static final int INVALID = Integer.MIN_VALUE;

    /** Also reads {@code 2026-1-5}. */
    static final DateTimeFormatter ANY_FORM = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR, 4)
            .appendPattern("-M-d")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private DateText() {}

    /** @throws BadRowException unless the text, less blanks around it, is a day of the calendar */
    public static int parse(Slice text) {
        int day = text.length() == LENGTH ? read(text.array(), text.offset()) : INVALID;
        if (day != INVALID) {
            return day;
        }
        try {
            return (int) LocalDate.parse(text.toString().trim(), ANY_FORM).toEpochDay();
        } catch (DateTimeException e) {
            throw new BadRowException("the text is not a valid date such as 2026-01-05");
        }
    }

    /** Reads {@link #LENGTH} bytes in the usual form, or gives {@link #INVALID}. */
    static int read(byte[] bytes, int at) {
        int century = Ascii.twoDigits(bytes, at);
        int yearOfCentury = Ascii.twoDigits(bytes, at + 2);
        int month = Ascii.twoDigits(bytes, at + 5);
        int day = Ascii.twoDigits(bytes, at + 8);
        int year = century * 100 + yearOfCentury;
        boolean valid = (century | yearOfCentury) >= 0
                && bytes[at + 4] == '-'
                && bytes[at + 7] == '-'
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(year));
        return valid ? (int) LocalDate.of(year, month, day).toEpochDay() : INVALID;
    }

    public static void print(long epochDay, ByteSink out) {
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        int year = date.getYear();
        if (year < 0 || year > 9999) {
            Ascii.write(date.toString(), out);
            return;
        }
        byte[] bytes = out.reserve(LENGTH);
        int at = out.size();
        Ascii.putTwoDigits(bytes, at, year / 100);
        Ascii.putTwoDigits(bytes, at + 2, year % 100);
        bytes[at + 4] = '-';
        Ascii.putTwoDigits(bytes, at + 5, date.getMonthValue());
        bytes[at + 7] = '-';
        Ascii.putTwoDigits(bytes, at + 8, date.getDayOfMonth());
        out.setSize(at + LENGTH);
    }
}
