package dev.millrace.engine.binary;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A reusable cursor over what {@link Binary} wrote. It trusts its bytes: whoever receives them checks their checksum. */
public final class BinaryReader {
    private byte[] array = {};
    private int position;

    public BinaryReader wrap(byte[] bytes, int from) {
        array = bytes;
        position = from;
        return this;
    }

    public byte[] array() {
        return array;
    }

    public int position() {
        return position;
    }

    public void seek(int to) {
        position = to;
    }

    /** Passes over the next value if it is NULL. */
    public boolean skipNull() {
        if (array[position] != 0) {
            return false;
        }
        position++;
        return true;
    }

    public long readLong() {
        int length = array[position] - 1;
        long zigzag = Binary.word(array, position + 1, length);
        position += length + 1;
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    public int readInt() {
        return Math.toIntExact(readLong());
    }

    public boolean readBoolean() {
        return readLong() != 0;
    }

    public byte[] readBytes() {
        int length = readInt();
        position += length;
        return Arrays.copyOfRange(array, position - length, position);
    }

    public byte @Nullable [] readOptionalBytes() {
        return skipNull() ? null : readBytes();
    }

    public String readString() {
        return new String(readBytes(), StandardCharsets.UTF_8);
    }

    public BigDecimal readDecimal(int scale) {
        int length = readInt();
        position += length;
        return new BigDecimal(new BigInteger(array, position - length, length), scale);
    }

    public int readSize() {
        int next = array[position++];
        int size = next & 0x7f;
        for (int shift = 7; next < 0; shift += 7) {
            next = array[position++];
            size |= (next & 0x7f) << shift;
        }
        return size;
    }
}
