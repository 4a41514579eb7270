package dev.millrace.engine.data;

import java.math.BigDecimal;
import java.util.Arrays;

/**
 * A mutable row, which its producer fills again for each record. {@link DataType.Storage} says which accessor holds a
 * type. The value of a NULL field is arbitrary, but reading it never fails.
 */
public final class Row {
    private final boolean[] nulls;
    private final long[] longs;
    private final Slice[] slices;
    private final BigDecimal[] decimals;

    private boolean retraction;

    /** All fields start as NULL. */
    public Row(int width) {
        nulls = new boolean[width];
        longs = new long[width];
        slices = new Slice[width];
        decimals = new BigDecimal[width];
        Arrays.setAll(slices, field -> new Slice());
        Arrays.fill(decimals, BigDecimal.ZERO);
        Arrays.fill(nulls, true);
    }

    /** An equal row that shares no bytes with this one. */
    public Row copy() {
        Row copy = new Row(nulls.length);
        for (int field = 0; field < nulls.length; field++) {
            if (!nulls[field]) {
                copy.set(field, this, field);
                copy.slices[field].wrap(slices[field].toArray());
            }
        }
        copy.retraction = retraction;
        return copy;
    }

    /** Whether the row takes back an equal one that came before. */
    public boolean isRetraction() {
        return retraction;
    }

    public void setRetraction(boolean retraction) {
        this.retraction = retraction;
    }

    /** Sets the fields from one up to, and without, another to NULL. */
    public void setNull(int from, int to) {
        Arrays.fill(nulls, from, to, true);
    }

    /** Takes a value of any type from another row. A slice's bytes are not copied. */
    public void set(int field, Row other, int otherField) {
        slices[field].wrap(
                other.slices[otherField].array(), other.slices[otherField].offset(), other.slices[otherField].length());
        longs[field] = other.longs[otherField];
        decimals[field] = other.decimals[otherField];
        nulls[field] = other.nulls[otherField];
    }

    public boolean isNull(int field) {
        return nulls[field];
    }

    public void setNull(int field) {
        nulls[field] = true;
    }

    public long getLong(int field) {
        return longs[field];
    }

    public void setLong(int field, long value) {
        nulls[field] = false;
        longs[field] = value;
    }

    public double getDouble(int field) {
        return Double.longBitsToDouble(longs[field]);
    }

    public void setDouble(int field, double value) {
        setLong(field, Double.doubleToRawLongBits(value));
    }

    public Slice getSlice(int field) {
        return slices[field];
    }

    /** Points the field at the bytes, without copying them. */
    public void setSlice(int field, byte[] array, int offset, int length) {
        nulls[field] = false;
        slices[field].wrap(array, offset, length);
    }

    public void setSlice(int field, Slice value) {
        setSlice(field, value.array(), value.offset(), value.length());
    }

    public BigDecimal getBigDecimal(int field) {
        return decimals[field];
    }

    public void setBigDecimal(int field, BigDecimal value) {
        nulls[field] = false;
        decimals[field] = value;
    }
}
