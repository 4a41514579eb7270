package dev.millrace.engine.data;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Digits and blanks, for the text conversions. */
final class Ascii {
    /** Eight bytes of an array as a long, the first in its lowest bits. */
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final VarHandle PAIRS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    private static final short[] TWO_DIGITS = new short[100];

    static {
        for (int value = 0; value < 100; value++) {
            TWO_DIGITS[value] = (short) (('0' + value / 10) | ('0' + value % 10) << 8);
        }
    }

    private Ascii() {}

    static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }

    /** The position after the digits, if any, that start at {@code at}. */
    static int skipDigits(byte[] bytes, int at, int end) {
        int next = at;
        while (next < end && isDigit(bytes[next])) {
            next++;
        }
        return next;
    }

    /** The position after a sign, if there is one at {@code at}. */
    static int skipSign(byte[] bytes, int at, int end) {
        return at < end && (bytes[at] == '-' || bytes[at] == '+') ? at + 1 : at;
    }

    /** Negative unless both bytes are digits. */
    static int twoDigits(byte[] bytes, int at) {
        return isDigit(bytes[at]) && isDigit(bytes[at + 1]) ? (bytes[at] - '0') * 10 + (bytes[at + 1] - '0') : -1;
    }

    static void putTwoDigits(byte[] bytes, int at, int value) {
        PAIRS.set(bytes, at, TWO_DIGITS[value]);
    }

    /** A value below 10^8 as eight digits, for {@link #WORDS}. */
    static long eightDigits(int value) {
        int high = value / 10_000;
        return fourDigits(high) | fourDigits(value - high * 10_000) << Integer.SIZE;
    }

    private static long fourDigits(int value) {
        int high = value / 100;
        return TWO_DIGITS[high] | (long) TWO_DIGITS[value - high * 100] << Short.SIZE;
    }

    /** The position of the first byte that is not blank. */
    static int start(Slice text) {
        int at = text.offset();
        int end = at + text.length();
        while (at < end && isBlank(text.array()[at])) {
            at++;
        }
        return at;
    }

    /** The position after the last byte that is not blank. */
    static int end(Slice text, int start) {
        int end = text.offset() + text.length();
        while (end > start && isBlank(text.array()[end - 1])) {
            end--;
        }
        return end;
    }

    static void write(String text, ByteSink out) {
        out.write(text.getBytes(StandardCharsets.US_ASCII));
    }

    private static boolean isBlank(byte b) {
        return b == ' ' || (b >= '\t' && b <= '\r');
    }
}
