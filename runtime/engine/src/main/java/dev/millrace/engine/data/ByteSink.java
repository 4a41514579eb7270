package dev.millrace.engine.data;

import java.util.Arrays;

/** A growing buffer that its owner fills again and again. Hot loops {@link #reserve} once, then write to the array. */
public final class ByteSink {
    private byte[] array;
    private int size;

    public ByteSink(int capacity) {
        array = new byte[capacity];
    }

    /** Makes room for {@code count} more bytes, and returns the array, which may be a new one. */
    public byte[] reserve(int count) {
        if (count > array.length - size) {
            array = Arrays.copyOf(array, Math.max(Math.addExact(size, count), array.length * 2));
        }
        return array;
    }

    public void write(int value) {
        reserve(1)[size++] = (byte) value;
    }

    public void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    public void write(Slice bytes) {
        write(bytes.array(), bytes.offset(), bytes.length());
    }

    public void write(byte[] bytes, int offset, int length) {
        System.arraycopy(bytes, offset, reserve(length), size, length);
        size += length;
    }

    public byte[] array() {
        return array;
    }

    public int size() {
        return size;
    }

    /** Cuts the content short, or takes in bytes that were written to the reserved array. */
    public void setSize(int newSize) {
        size = newSize;
    }

    public byte[] toArray() {
        return Arrays.copyOf(array, size);
    }
}
