package dev.millrace.engine.binary;

import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Keyed;

/** The bytes of an operator's input rows: the key, and apart from it the other fields. */
public record RowCodec(FieldCodec keys, FieldCodec values) {

    /** @param first where the input's fields begin in the rows that are read and written */
    public RowCodec(Keyed input, int first) {
        this(
                FieldCodec.ofKey(input.keys(), first),
                FieldCodec.ofValues(input.fields().subList(input.keyCount(), input.width()), first + input.keyCount()));
    }

    /** The row's slices then point into the arrays. */
    public void read(byte[] key, byte[] value, int from, Row row) {
        keys.read(key, 0, row);
        values.read(value, from, row);
    }
}
