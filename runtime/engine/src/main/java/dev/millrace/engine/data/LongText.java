package dev.millrace.engine.data;

import java.math.RoundingMode;
import java.util.stream.LongStream;

/** Integers to and from text. */
public final class LongText {
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    /** The first number whose digits do not fit the bytes of a long. */
    private static final long WORD_LIMIT = 100_000_000;

    private LongText() {}

    /**
     * Reads a whole number, which may be written {@code 3.0} or {@code 3e2}, and have blanks around it.
     *
     * @throws BadRowException if it is malformed, has a fraction or does not fit a long
     */
    public static long parse(Slice text) {
        return parseScaled(text, 0, RoundingMode.UNNECESSARY);
    }

    /**
     * Reads any number, times ten to the power of {@code scale}.
     *
     * @param rounding UNNECESSARY, DOWN, FLOOR or HALF_UP
     * @throws BadRowException if it is malformed or the result does not fit a long
     */
    public static long parseScaled(Slice text, int scale, RoundingMode rounding) {
        try {
            return scaled(text, scale, rounding);
        } catch (ArithmeticException e) {
            throw new BadRowException("the number is out of range for a 64-bit integer");
        }
    }

    /** Throws ArithmeticException on overflow. */
    static long scaled(Slice text, int scale, RoundingMode rounding) {
        byte[] bytes = text.array();
        int start = Ascii.start(text);
        int end = Ascii.end(text, start);
        int first = Ascii.skipSign(bytes, start, end);
        int point = Ascii.skipDigits(bytes, first, end);
        int last = Numeral.mantissaEnd(bytes, first, point, end);
        int wanted = point - first + Numeral.exponent(bytes, last, end) + scale;

        // Negated, because Long.MIN_VALUE has no positive twin.
        long negated = 0;
        boolean half = false;
        boolean inexact = false;
        for (int at = first; at < last; at++) {
            if (at != point) {
                int digit = bytes[at] - '0';
                if (wanted > 0) {
                    negated = Math.subtractExact(Math.multiplyExact(negated, 10L), digit);
                } else {
                    half |= wanted == 0 && digit >= 5;
                    inexact |= digit != 0;
                }
                wanted--;
            }
        }
        for (; wanted > 0 && negated != 0; wanted--) {
            negated = Math.multiplyExact(negated, 10L);
        }
        boolean negative = bytes[start] == '-';
        if (inexact && roundsAway(rounding, negative, half)) {
            negated = Math.decrementExact(negated);
        }
        return negative ? negated : Math.negateExact(negated);
    }

    private static boolean roundsAway(RoundingMode rounding, boolean negative, boolean half) {
        return switch (rounding) {
            case HALF_UP -> half;
            case FLOOR -> negative;
            case DOWN -> false;
            case UNNECESSARY -> throw new BadRowException("the number has a fraction, which an integer cannot hold");
            default -> throw new IllegalArgumentException("Unsupported rounding: " + rounding);
        };
    }

    public static void print(long value, ByteSink out) {
        if (value < 0) {
            if (value == Long.MIN_VALUE) {
                Ascii.write(Long.toString(value), out);
                return;
            }
            out.write('-');
        }
        long magnitude = Math.abs(value);
        printDigits(magnitude, digits(magnitude), out);
    }

    /** Writes a value that is not negative as exactly {@code count} digits, with leading zeros. */
    static void printDigits(long magnitude, int count, ByteSink out) {
        if (count <= Long.BYTES) {
            printWord((int) magnitude, count, out);
            return;
        }
        long high = magnitude / WORD_LIMIT;
        printDigits(high, count - Long.BYTES, out);
        printWord((int) (magnitude - high * WORD_LIMIT), Long.BYTES, out);
    }

    /** One store for up to eight digits, since a loop over them would mispredict its end. */
    private static void printWord(int value, int count, ByteSink out) {
        long digits = Ascii.eightDigits(value) >>> ((Long.BYTES - count) * Byte.SIZE);
        Ascii.WORDS.set(out.reserve(Long.BYTES), out.size(), digits);
        out.setSize(out.size() + count);
    }

    static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    private static int digits(long magnitude) {
        // 1233 / 4096 is just under log10(2), so the estimate is right or one short.
        int estimate = ((Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233) >>> 12;
        return Math.max(1, magnitude >= POWERS_OF_TEN[estimate] ? estimate + 1 : estimate);
    }
}
