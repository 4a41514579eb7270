package dev.millrace.engine.operator;

import dev.millrace.engine.data.ByteSink;
import org.jspecify.annotations.Nullable;

/** A row that an {@link Outlet} has encoded and checked, but not written. It is filled again and again. */
public final class Draft {
    private static final int OVERHEAD_BYTES = 160;
    private static final int KEPT_BYTES = 4096;

    // For a shuffle.
    ByteSink entry = new ByteSink(0);
    int keyLength;
    long time;

    // For a sink.
    private byte @Nullable [] key;
    private byte @Nullable [] value;

    private boolean retraction;

    public void setRecord(byte @Nullable [] newKey, byte @Nullable [] newValue) {
        key = newKey;
        value = newValue;
    }

    public byte @Nullable [] key() {
        return key;
    }

    public byte @Nullable [] value() {
        return value;
    }

    public boolean isRetraction() {
        return retraction;
    }

    public void setRetraction(boolean retraction) {
        this.retraction = retraction;
    }

    /** Roughly the heap that it takes. */
    public int bytes() {
        return OVERHEAD_BYTES + entry.size() + (key == null ? 0 : key.length) + (value == null ? 0 : value.length);
    }

    /** Lets go of the row. */
    public void clear() {
        key = null;
        value = null;
        if (entry.array().length > KEPT_BYTES) {
            entry = new ByteSink(0);
        }
        entry.setSize(0);
    }
}
