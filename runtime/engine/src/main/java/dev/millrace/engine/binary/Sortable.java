package dev.millrace.engine.binary;

import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.Slice;
import java.math.BigInteger;

/** Writes values so that the unsigned order of their bytes is their order in SQL, and no value's bytes begin another's. */
public final class Sortable {
    /** Holds 38 digits and a sign. */
    private static final int DECIMAL_BYTES = 16;

    private Sortable() {}

    /** Numbers of eight bytes each, which sort by the first, then by the second, and so on. */
    public static byte[] of(long... numbers) {
        ByteSink out = new ByteSink(numbers.length * Long.BYTES);
        for (long number : numbers) {
            writeLong(out, number);
        }
        return out.array();
    }

    public static void writeLong(ByteSink out, long value) {
        Binary.putWord(out.reserve(Long.BYTES), out.size(), Long.reverseBytes(value ^ Long.MIN_VALUE));
        out.setSize(out.size() + Long.BYTES);
    }

    public static long readLong(byte[] bytes, int at) {
        return Long.reverseBytes(Binary.word(bytes, at, Long.BYTES)) ^ Long.MIN_VALUE;
    }

    /** The first eight of some bytes, padded with zeros, as a number that sorts as they do. */
    public static long prefix(byte[] bytes, int from, int length) {
        return Long.reverseBytes(Binary.word(bytes, from, Math.min(length, Long.BYTES))) ^ Long.MIN_VALUE;
    }

    /** Writes a field that is not NULL. NaN is above all numbers, and -0.0 is below 0.0. */
    public static void write(Row row, int field, DataType type, boolean descending, ByteSink out) {
        int start = out.size();
        switch (type.storage()) {
            case LONG -> writeLong(out, row.getLong(field));
            case DOUBLE -> {
                long bits = Double.doubleToLongBits(row.getDouble(field));
                writeLong(out, bits < 0 ? bits ^ Long.MAX_VALUE : bits);
            }
            case BIG_DECIMAL -> writeDecimal(out, row.getBigDecimal(field).unscaledValue());
            case SLICE -> writeSlice(out, row.getSlice(field));
        }
        if (descending) {
            invert(out, start);
        }
    }

    /** Reverses the order of what has been written from an offset on. */
    public static void invert(ByteSink out, int from) {
        byte[] bytes = out.array();
        for (int i = from; i < out.size(); i++) {
            bytes[i] = (byte) ~bytes[i];
        }
    }

    private static void writeDecimal(ByteSink out, BigInteger unscaled) {
        writeLong(out, unscaled.shiftRight(DECIMAL_BYTES / 2 * Byte.SIZE).longValueExact());
        writeLong(out, unscaled.longValue() ^ Long.MIN_VALUE);
    }

    /** Two zeros end the bytes, so a zero among them is followed by a one. */
    private static void writeSlice(ByteSink out, Slice value) {
        for (int i = 0; i < value.length(); i++) {
            byte next = value.array()[value.offset() + i];
            out.write(next);
            if (next == 0) {
                out.write(1);
            }
        }
        out.write(0);
        out.write(0);
    }
}
