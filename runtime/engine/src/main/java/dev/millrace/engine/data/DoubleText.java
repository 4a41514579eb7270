package dev.millrace.engine.data;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/**
 * Floating-point numbers to and from text, as Java prints them: {@code 1.0}, {@code 1.5E10}, {@code NaN},
 * {@code -Infinity}. Reading ignores blanks around the number, and throws {@link BadRowException} if it is malformed or
 * too large. Printing is Jackson's, since the JDK's digits changed in Java 19, and a sink's keys must not.
 */
public final class DoubleText {
    /** Integers of this many digits, and powers of ten up to it, are exact doubles. */
    private static final int EXACT_DIGITS = 15;

    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "+Infinity", "-Infinity");

    private DoubleText() {}

    public static double parse(Slice text) {
        return read(text, false);
    }

    /** Rounds straight to float: going through a double would round twice. */
    public static float parseFloat(Slice text) {
        return (float) read(text, true);
    }

    private static double read(Slice text, boolean single) {
        byte[] bytes = text.array();
        int start = Ascii.start(text);
        int end = Ascii.end(text, start);
        int first = Ascii.skipSign(bytes, start, end);
        int point = Ascii.skipDigits(bytes, first, end);
        if (point == first && NOT_FINITE.contains(string(bytes, start, end))) {
            return Double.parseDouble(string(bytes, start, end));
        }
        int last = Numeral.mantissaEnd(bytes, first, point, end);
        int exponent = Numeral.exponent(bytes, last, end) - Math.max(0, last - point - 1);
        if (!single && last - first <= EXACT_DIGITS && Math.abs(exponent) <= EXACT_DIGITS) {
            double magnitude = exact(bytes, first, last, exponent);
            return bytes[start] == '-' ? -magnitude : magnitude;
        }
        String number = string(bytes, start, end);
        double value = single ? NumberInput.parseFloat(number, true) : NumberInput.parseDouble(number, true);
        if (Double.isInfinite(value)) {
            throw new BadRowException("the number is out of range for " + (single ? "FLOAT" : "DOUBLE"));
        }
        return value;
    }

    /** One operation on two exact doubles is correctly rounded. */
    private static double exact(byte[] bytes, int first, int last, int exponent) {
        long digits = 0;
        for (int at = first; at < last; at++) {
            if (bytes[at] != '.') {
                digits = digits * 10 + (bytes[at] - '0');
            }
        }
        double power = (double) LongText.powerOfTen(Math.abs(exponent));
        return exponent < 0 ? (double) digits / power : (double) digits * power;
    }

    public static void print(double value, ByteSink out) {
        // Java prints this range without an exponent. Prices and measurements mostly have three places at most.
        double magnitude = Math.abs(value);
        double thousandths = Math.rint(value * 1000);
        if (magnitude >= 1e-3 && magnitude < 1e7 && thousandths / 1000 == value) {
            long unscaled = (long) thousandths;
            int scale = 3;
            for (; scale > 1 && unscaled % 10 == 0; scale--) {
                unscaled /= 10;
            }
            DecimalText.printCompact(unscaled, scale, out);
        } else {
            Ascii.write(NumberOutput.toString(value, true), out);
        }
    }

    public static void printFloat(float value, ByteSink out) {
        Ascii.write(NumberOutput.toString(value, true), out);
    }

    private static String string(byte[] bytes, int start, int end) {
        return new String(bytes, start, end - start, StandardCharsets.ISO_8859_1);
    }
}
