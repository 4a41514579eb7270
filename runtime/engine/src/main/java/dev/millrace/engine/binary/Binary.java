package dev.millrace.engine.binary;

import dev.millrace.engine.data.ByteSink;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Writes what {@link BinaryReader} reads. A number is a tag, which is 0 for NULL and otherwise one more than the count of
 * bytes that follow, and then its zigzag form, low byte first. Unlike a varint, that takes no branch per byte.
 */
public final class Binary {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Binary() {}

    public static void writeNull(ByteSink out) {
        out.write(0);
    }

    public static void writeLong(ByteSink out, long value) {
        long zigzag = (value << 1) ^ (value >> 63);
        int length = (71 - Long.numberOfLeadingZeros(zigzag)) >>> 3;
        byte[] array = out.reserve(1 + Long.BYTES);
        int at = out.size();
        // One store for the tag and the value lets the processor hand a key straight to the load that hashes it.
        putWord(array, at, zigzag << Byte.SIZE | (length + 1));
        array[at + Long.BYTES] = (byte) (zigzag >>> 56);
        out.setSize(at + 1 + length);
    }

    public static void writeBoolean(ByteSink out, boolean value) {
        writeLong(out, value ? 1 : 0);
    }

    public static void writeBytes(ByteSink out, byte[] bytes) {
        writeLong(out, bytes.length);
        out.write(bytes);
    }

    public static void writeOptionalBytes(ByteSink out, byte @Nullable [] bytes) {
        if (bytes == null) {
            writeNull(out);
        } else {
            writeBytes(out, bytes);
        }
    }

    public static void writeString(ByteSink out, String text) {
        writeBytes(out, text.getBytes(StandardCharsets.UTF_8));
    }

    /** The scale is the type's, and is not written. */
    public static void writeDecimal(ByteSink out, BigDecimal value) {
        writeBytes(out, value.unscaledValue().toByteArray());
    }

    /** Writes a size as a varint: one byte for most. */
    public static void writeSize(ByteSink out, int size) {
        int rest = size;
        while (rest > 0x7f) {
            out.write(rest | 0x80);
            rest >>>= 7;
        }
        out.write(rest);
    }

    /** Writes eight bytes, low byte first. */
    public static void putWord(byte[] array, int at, long word) {
        WORDS.set(array, at, word);
    }

    /** Reads {@code length} bytes, or eight if that is fewer, low byte first. */
    public static long word(byte[] array, int at, int length) {
        if (at + Long.BYTES <= array.length) {
            long word = (long) WORDS.get(array, at);
            return length >= Long.BYTES ? word : word & ((1L << (length << 3)) - 1);
        }
        long word = 0;
        for (int i = 0; i < length; i++) {
            word |= (array[at + i] & 0xffL) << (i << 3);
        }
        return word;
    }
}
