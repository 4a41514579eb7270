package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.binary.Sortable;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.state.Entry;

/** MIN and MAX. Values are sorted with the result first, and each entry holds its value's count and then the value. */
final class Extreme implements Accumulator {
    private final int argument;
    private final DataType type;
    private final boolean greatest;
    private final byte[] prefix;
    private final FieldCodec codec;
    private final Row scratch;

    Extreme(Aggregate call, int argument, Layout layout) {
        this.argument = argument;
        type = call.result();
        greatest = call.function() == Aggregate.Function.MAX;
        prefix = layout.takePrefix();
        codec = FieldCodec.ofValue(type, argument);
        scratch = new Row(argument + 1);
    }

    @Override
    public void add(Group group, Row row, long order, int sign) {
        ByteSink sorted = Layout.key(prefix);
        Sortable.write(row, argument, type, greatest, sorted);
        byte[] key = sorted.toArray();
        if (admits(group, key)) {
            ByteSink value = new ByteSink(24);
            Sortable.writeLong(value, 0);
            codec.write(row, value);
            Multisets.count(group.bucket(), key, value.toArray(), sign);
        }
    }

    @Override
    public void add(Group group, Partial partial) {
        add(group, greatest ? partial.greatest : partial.least, 0, 1);
    }

    @Override
    public void merge(Group from, Group into, int sign) {
        from.bucket().forEach(prefix, entry -> {
            if (admits(into, entry.key())) {
                Multisets.count(
                        into.bucket(), entry.key(), entry.value().clone(), sign * Multisets.countOf(entry.value()));
            }
        });
    }

    private boolean admits(Group group, byte[] key) {
        return group.isRetractable() || Multisets.makeFirst(group.bucket(), prefix, key);
    }

    @Override
    public void result(Group group, Row out, int field) {
        Entry best = group.bucket().first(prefix);
        if (best == null) {
            out.setNull(field);
        } else {
            codec.read(best.value(), Long.BYTES, scratch);
            out.set(field, scratch, argument);
        }
    }
}
