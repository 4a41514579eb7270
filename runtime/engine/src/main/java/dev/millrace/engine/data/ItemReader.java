package dev.millrace.engine.data;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks over the items of a nested value, as {@link ItemWriter} lays them out, without copying them. */
public final class ItemReader {
    private final Slice content = new Slice();
    private byte[] bytes = content.array();
    private int at;
    private int end;
    private boolean isNull;

    public static long toLong(Slice content) {
        return (long) ItemWriter.LONGS.get(content.array(), content.offset()) ^ Long.MIN_VALUE;
    }

    public static double toDouble(Slice content) {
        long bits = toLong(content);
        return Double.longBitsToDouble(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
    }

    public static BigDecimal toBigDecimal(Slice content, int scale) {
        byte[] unscaled = content.toArray();
        unscaled[0] ^= Byte.MIN_VALUE;
        return new BigDecimal(new BigInteger(unscaled), scale);
    }

    /** The order of two items' contents, with NULL first. */
    public static int compare(@Nullable Slice a, @Nullable Slice b) {
        return a == null || b == null ? Boolean.compare(a != null, b != null) : a.compare(b);
    }

    /** Moves before the value's first item. */
    public ItemReader start(Slice value) {
        bytes = value.array();
        at = value.offset();
        end = at + value.length();
        return this;
    }

    /** Moves to the next item, if there is one. */
    public boolean next() {
        if (at == end) {
            return false;
        }
        int header = 0;
        int shift = 0;
        byte part;
        do {
            part = bytes[at++];
            header |= (part & 0x7f) << shift;
            shift += 7;
        } while (part < 0);
        isNull = header == 0;
        content.wrap(bytes, at, Math.max(header - 1, 0));
        at += content.length();
        return true;
    }

    /** The current item's content, or null for NULL. The slice moves on with the reader. */
    public @Nullable Slice content() {
        return isNull ? null : content;
    }

    /** Sets a field to the current item. */
    public void read(DataType type, Row into, int field) {
        if (isNull) {
            into.setNull(field);
            return;
        }
        switch (type.storage()) {
            case LONG -> into.setLong(field, toLong(content));
            case DOUBLE -> into.setDouble(field, toDouble(content));
            case SLICE -> into.setSlice(field, content);
            case BIG_DECIMAL -> into.setBigDecimal(field, toBigDecimal(content, type.scale()));
        }
    }

    /** The contents of all the items that are left, each in a slice of its own. */
    public List<@Nullable Slice> rest() {
        List<@Nullable Slice> contents = new ArrayList<>();
        while (next()) {
            contents.add(isNull ? null : new Slice().wrap(bytes, content.offset(), content.length()));
        }
        return contents;
    }
}
