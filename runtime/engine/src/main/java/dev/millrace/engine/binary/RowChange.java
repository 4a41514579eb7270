package dev.millrace.engine.binary;

import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Keyed;
import java.util.List;

/** Rewrites the stored rows of one input for other fields. */
public final class RowChange {
    /** For a field that is NULL in old rows. */
    public static final int NULL = -1;

    /** For one that is 0. */
    public static final int ZERO = -2;

    private final RowCodec reader;
    private final FieldCodec writer;
    private final Row before;
    private final Row after;
    private final int[] from;
    private final ByteSink out = new ByteSink(64);

    /** @param from for each new field, the old one whose value it takes, or one of the constants */
    public RowChange(Keyed inputBefore, Keyed input, List<Integer> from) {
        this.from = from.stream().mapToInt(field -> field).toArray();
        reader = new RowCodec(inputBefore, 0);
        writer = new RowCodec(input, 0).values();
        before = new Row(inputBefore.width());
        after = new Row(input.width());
    }

    /** A copy of a value, which is a header and then the fields after the key. The header stays as it is. */
    public byte[] apply(byte[] key, byte[] value, int headerBytes) {
        reader.read(key, value, headerBytes, before);
        for (int field = 0; field < from.length; field++) {
            if (from[field] == ZERO) {
                after.setLong(field, 0);
            } else if (from[field] != NULL) {
                after.set(field, before, from[field]);
            }
        }
        out.setSize(0);
        out.write(value, 0, headerBytes);
        writer.write(after, out);
        return out.toArray();
    }
}
