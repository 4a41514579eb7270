package dev.millrace.engine.data;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Builds a nested value, which is its items one after another: a ROW's fields, an ARRAY's elements, or a MAP's keys and
 * values in turn, sorted by key. An item is a varint, zero for NULL and otherwise one more than its length, and then its
 * content. So equal values of a type have equal bytes, and two arrays end to end are an array.
 *
 * <p>The content of a scalar sorts as unsigned bytes the way that its value does.
 */
public final class ItemWriter {
    public static final int MAX_BYTES = 8 << 20;

    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final ByteSink out = new ByteSink(64);
    private final Slice result = new Slice();

    /** Begins a new value, which overwrites the last. */
    public ItemWriter start() {
        out.setSize(0);
        return this;
    }

    public ItemWriter addNull() {
        header(-1);
        return this;
    }

    public ItemWriter addLong(long value) {
        header(Long.BYTES);
        word(value ^ Long.MIN_VALUE);
        return this;
    }

    public ItemWriter addDouble(double value) {
        long bits = Double.doubleToLongBits(value);
        return addLong(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
    }

    /** @param value at its type's scale */
    public ItemWriter addBigDecimal(BigDecimal value) {
        BigInteger unscaled = value.unscaledValue();
        header(2 * Long.BYTES);
        word(unscaled.shiftRight(Long.SIZE).longValue() ^ Long.MIN_VALUE);
        word(unscaled.longValue());
        return this;
    }

    /** Adds a string, bytes, a nested value, or the content of another item. Null stands for NULL. */
    public ItemWriter addSlice(@Nullable Slice content) {
        if (content == null) {
            return addNull();
        }
        header(content.length());
        out.write(content);
        return this;
    }

    public ItemWriter add(Row row, int field, DataType type) {
        if (row.isNull(field)) {
            return addNull();
        }
        return switch (type.storage()) {
            case LONG -> addLong(row.getLong(field));
            case DOUBLE -> addDouble(row.getDouble(field));
            case SLICE -> addSlice(row.getSlice(field));
            case BIG_DECIMAL -> addBigDecimal(row.getBigDecimal(field));
        };
    }

    public Slice finish() {
        return result.wrap(out.array(), 0, out.size());
    }

    private void header(int length) {
        if ((long) out.size() + length >= MAX_BYTES) {
            throw new BadRowException("a ROW, ARRAY or MAP is larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
        }
        int rest = length + 1;
        for (; rest >= 0x80; rest >>>= 7) {
            out.write(rest | 0x80);
        }
        out.write(rest);
    }

    private void word(long value) {
        LONGS.set(out.reserve(Long.BYTES), out.size(), value);
        out.setSize(out.size() + Long.BYTES);
    }
}
