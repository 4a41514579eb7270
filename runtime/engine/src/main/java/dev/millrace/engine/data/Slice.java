package dev.millrace.engine.data;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A reusable view of bytes that belong to someone else. Whoever keeps a value beyond the current call copies it. */
public final class Slice {
    private static final byte[] EMPTY = {};

    private byte[] array = EMPTY;
    private int offset;
    private int length;

    public static Slice of(String text) {
        return new Slice().wrap(text.getBytes(StandardCharsets.UTF_8));
    }

    public Slice wrap(byte[] bytes) {
        return wrap(bytes, 0, bytes.length);
    }

    public Slice wrap(byte[] bytes, int from, int count) {
        array = bytes;
        offset = from;
        length = count;
        return this;
    }

    public byte[] array() {
        return array;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    /** Unsigned byte order, which for UTF-8 is the order of code points. */
    public int compare(Slice other) {
        return Arrays.compareUnsigned(
                array, offset, offset + length, other.array, other.offset, other.offset + other.length);
    }

    public byte[] toArray() {
        return Arrays.copyOfRange(array, offset, offset + length);
    }

    @Override
    public String toString() {
        return new String(array, offset, length, StandardCharsets.UTF_8);
    }
}
