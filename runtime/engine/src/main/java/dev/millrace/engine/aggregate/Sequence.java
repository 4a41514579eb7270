package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.binary.Sortable;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.state.Bucket;
import dev.millrace.engine.state.Entry;
import java.nio.charset.StandardCharsets;

/**
 * FIRST_VALUE, LAST_VALUE and LISTAGG: the values by their order, which for LAST_VALUE is reversed. A retractable group
 * also has them by value, since a retraction takes out the oldest value that equals its own.
 */
final class Sequence implements Accumulator {
    /** A longer result would fit neither a shuffle's record nor, by default, a sink's. */
    private static final int MAX_LIST_BYTES = Frame.MAX_BYTES;

    private final Aggregate call;
    private final int argument;
    private final byte[] byOrder;
    private final byte[] byValue;
    private final byte[] separator;
    private final FieldCodec codec;
    private final Row scratch;
    private final ByteSink list = new ByteSink(0);

    Sequence(Aggregate call, int argument, Layout layout) {
        this.call = call;
        this.argument = argument;
        byOrder = layout.takePrefix();
        byValue = layout.takePrefix();
        separator = call.separator().getBytes(StandardCharsets.UTF_8);
        codec = FieldCodec.ofValue(call.result(), argument);
        scratch = new Row(argument + 1);
    }

    @Override
    public void add(Group group, Row row, long order, int sign) {
        byte[] value = codec.toBytes(row);
        if (sign > 0) {
            insert(group, order, value);
            return;
        }
        ByteSink equal = Layout.key(byValue);
        equal.write(value);
        Entry oldest = group.bucket().first(equal.toArray());
        if (oldest != null) {
            remove(group, Sortable.readLong(oldest.key(), equal.size()), value);
        }
    }

    @Override
    public void merge(Group from, Group into, int sign) {
        from.bucket().forEach(byOrder, entry -> {
            long order = reverseIfLast(Sortable.readLong(entry.key(), byOrder.length));
            if (sign > 0) {
                insert(into, order, entry.value());
            } else {
                remove(into, order, entry.value());
            }
        });
    }

    private void insert(Group group, long order, byte[] value) {
        byte[] key = orderKey(order);
        if (group.isRetractable()) {
            group.bucket().put(valueKey(order, value), Bucket.NOTHING);
        } else if (call.function() != Aggregate.Function.LISTAGG
                && !Multisets.makeFirst(group.bucket(), byOrder, key)) {
            return;
        }
        group.bucket().put(key, value);
    }

    private void remove(Group group, long order, byte[] value) {
        group.bucket().remove(orderKey(order));
        group.bucket().remove(valueKey(order, value));
    }

    private byte[] orderKey(long order) {
        ByteSink key = Layout.key(byOrder);
        Sortable.writeLong(key, reverseIfLast(order));
        return key.toArray();
    }

    private byte[] valueKey(long order, byte[] value) {
        ByteSink key = Layout.key(byValue);
        key.write(value);
        Sortable.writeLong(key, order);
        return key.toArray();
    }

    private long reverseIfLast(long order) {
        return call.function() == Aggregate.Function.LAST_VALUE ? ~order : order;
    }

    @Override
    public void result(Group group, Row out, int field) {
        Entry first = group.bucket().first(byOrder);
        if (first == null) {
            out.setNull(field);
        } else if (call.function() == Aggregate.Function.LISTAGG) {
            list.setSize(0);
            group.bucket().forEach(byOrder, this::append);
            out.setSlice(field, list.array(), separator.length, list.size() - separator.length);
        } else {
            codec.read(first.value(), 0, scratch);
            out.set(field, scratch, argument);
        }
    }

    private void append(Entry entry) {
        codec.read(entry.value(), 0, scratch);
        list.write(separator);
        list.write(scratch.getSlice(argument));
        if (list.size() - separator.length > MAX_LIST_BYTES) {
            throw new BadRowException(
                    call.name() + " is longer than " + MAX_LIST_BYTES + " bytes; use smaller groups or windows");
        }
    }
}
