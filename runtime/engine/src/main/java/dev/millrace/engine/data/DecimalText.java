package dev.millrace.engine.data;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * Decimals to and from text. Reading rounds half away from zero, ignores blanks around the number, and throws
 * {@link BadRowException} if it is malformed or too large. Printing gives plain digits, with all of the scale's places.
 */
public final class DecimalText {
    private DecimalText() {}

    /** The unscaled value, for a precision up to {@link DataType#MAX_COMPACT_PRECISION}. */
    public static long parseCompact(Slice text, int precision, int scale) {
        long unscaled;
        try {
            unscaled = LongText.scaled(text, scale, RoundingMode.HALF_UP);
        } catch (ArithmeticException e) {
            throw outOfRange(precision, scale);
        }
        long limit = LongText.powerOfTen(precision);
        if (unscaled >= limit || unscaled <= -limit) {
            throw outOfRange(precision, scale);
        }
        return unscaled;
    }

    /** Converts only the digits that count, since BigDecimal takes quadratic time over a long text. */
    public static BigDecimal parseWide(Slice text, int precision, int scale) {
        byte[] bytes = text.array();
        int start = Ascii.start(text);
        int end = Ascii.end(text, start);
        int first = Ascii.skipSign(bytes, start, end);
        int point = Ascii.skipDigits(bytes, first, end);
        int last = Numeral.mantissaEnd(bytes, first, point, end);
        int wanted = point - first + Numeral.exponent(bytes, last, end) + scale;

        // One digit more than the scale decides the rounding.
        StringBuilder digits = new StringBuilder(precision + 2);
        for (int at = first; wanted >= 0 && (at < last || !digits.isEmpty()); at++) {
            if (at == point && at < last) {
                continue;
            }
            char digit = at < last ? (char) bytes[at] : '0';
            if (digit != '0' || !digits.isEmpty()) {
                digits.append(digit);
            }
            if (digits.length() > precision + 1) {
                throw outOfRange(precision, scale);
            }
            wanted--;
        }
        BigInteger unscaled = digits.isEmpty() ? BigInteger.ZERO : new BigInteger(digits.toString());
        BigDecimal value = new BigDecimal(unscaled, scale + 1).setScale(scale, RoundingMode.HALF_UP);
        if (value.precision() > precision) {
            throw outOfRange(precision, scale);
        }
        return bytes[start] == '-' ? value.negate() : value;
    }

    public static void printCompact(long unscaled, int scale, ByteSink out) {
        if (scale == 0) {
            LongText.print(unscaled, out);
            return;
        }
        if (unscaled < 0) {
            out.write('-');
        }
        long one = LongText.powerOfTen(scale);
        long whole = unscaled / one;
        LongText.print(Math.abs(whole), out);
        out.write('.');
        LongText.printDigits(Math.abs(unscaled - whole * one), scale, out);
    }

    public static void printWide(BigDecimal value, ByteSink out) {
        Ascii.write(value.toPlainString(), out);
    }

    private static BadRowException outOfRange(int precision, int scale) {
        return new BadRowException("the number is out of range for " + DataType.decimal(precision, scale));
    }
}
