package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Keyed;
import dev.millrace.engine.plan.Time;
import dev.millrace.engine.state.Bucket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Rewrites groups for another list of calls. A call that had no predecessor starts empty. A group is either flat, as
 * {@link Accumulators} store it, or a bucket's entries, as an {@link Aggregator} keeps them. Flat groups come out separate.
 */
public final class CallChange {
    /** For a call without a predecessor. */
    public static final int NEW = -1;

    private final List<Aggregate> callsBefore;
    private final int[] from;
    private final Aggregator before;
    private final Aggregator after;
    private final Partial sharedBefore;
    private final Partial separateBefore;

    /** Each new call's part is at the field of its own number. */
    private final Partial moved;

    private final BinaryReader in = new BinaryReader();
    private final ByteSink out = new ByteSink(64);

    /** @param from for each new call, the number of the old one whose state it takes, or {@link #NEW} */
    public CallChange(
            Keyed inputBefore, List<Aggregate> callsBefore, Keyed input, List<Aggregate> calls, List<Integer> from) {
        this.callsBefore = callsBefore;
        this.from = from.stream().mapToInt(call -> call).toArray();
        before = new Aggregator(inputBefore, callsBefore);
        sharedBefore = new Partial(new Aggregation(inputBefore, null, callsBefore, false));
        separateBefore = new Partial(separate(inputBefore, callsBefore));
        Aggregation separate = separate(input, calls);
        after = new Aggregator(separate.input(), separate.calls());
        moved = new Partial(separate);
    }

    /** The same calls, each over a field of its own. */
    private static Aggregation separate(Keyed input, List<Aggregate> calls) {
        List<Field> fields = new ArrayList<>();
        List<Aggregate> own = new ArrayList<>();
        for (Aggregate call : calls) {
            Integer argument = call.argument();
            own.add(new Aggregate(
                    call.name(),
                    call.function(),
                    argument == null ? null : fields.size(),
                    call.result(),
                    call.distinct(),
                    call.separator()));
            fields.add(new Field(call.name(), argument == null ? call.result() : input.type(argument)));
        }
        return new Aggregation(new Keyed(fields, 0, false, Time.NONE), null, own, false);
    }

    /** Passes on the keys and values that one entry of a group's bucket becomes. */
    public void entry(byte[] key, byte[] value, BiConsumer<byte[], byte[]> entries) {
        if (key.length == 0) {
            entries.accept(key, words(value));
            return;
        }
        int prefix = in.wrap(key, 0).readSize();
        int rest = in.position();
        for (int call = 0; call < from.length; call++) {
            Aggregator.Share old = from[call] == NEW ? null : before.share(from[call]);
            if (old != null && prefix >= old.firstPrefix() && prefix < old.endPrefix()) {
                out.setSize(0);
                Binary.writeSize(out, after.share(call).firstPrefix() + prefix - old.firstPrefix());
                out.write(key, rest, key.length - rest);
                entries.accept(out.toArray(), value);
            }
        }
    }

    private byte[] words(byte[] old) {
        byte[] words = new byte[after.words() * Long.BYTES];
        System.arraycopy(old, 0, words, 0, Long.BYTES);
        for (int call = 0; call < from.length; call++) {
            if (from[call] != NEW) {
                Aggregator.Share share = before.share(from[call]);
                System.arraycopy(
                        old,
                        share.firstWord() * Long.BYTES,
                        words,
                        after.share(call).firstWord() * Long.BYTES,
                        (share.endWord() - share.firstWord()) * Long.BYTES);
            }
        }
        return words;
    }

    public byte[] flatToFlat(byte[] group) {
        read(group);
        return write();
    }

    /** @param empty gets the group's entries */
    public void flatToBucket(byte[] group, Bucket empty) {
        read(group);
        after.add(after.open(empty, false), moved);
    }

    /** @param group holds what {@link #entry} has passed on */
    public byte[] bucketToFlat(Bucket group) {
        after.export(after.open(group, false), moved);
        return write();
    }

    private void read(byte[] group) {
        boolean separate = in.wrap(group, 0).skipNull();
        Partial old = separate ? separateBefore : sharedBefore;
        old.read(in);
        moved.reset(old.rows());
        for (int call = 0; call < from.length; call++) {
            Integer field =
                    from[call] == NEW ? null : callsBefore.get(from[call]).argument();
            if (field != null) {
                moved.copy(call, old, separate ? from[call] : field);
            }
        }
    }

    private byte[] write() {
        out.setSize(0);
        Binary.writeNull(out);
        moved.write(out);
        return out.toArray();
    }
}
