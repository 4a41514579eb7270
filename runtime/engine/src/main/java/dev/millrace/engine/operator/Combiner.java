package dev.millrace.engine.operator;

import dev.millrace.engine.aggregate.Accumulators;
import dev.millrace.engine.aggregate.SumLimits;
import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.KeyHash;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameWriter;
import dev.millrace.engine.state.GroupTable;
import dev.millrace.engine.state.HeapMeter;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Sums up the rows of each key and slice of time before the shuffle. It holds nothing across a commit. */
final class Combiner {
    private static final int GROUPS_PER_BUDGET_CHECK = 16;

    /** With less, groups would be sent before their keys could repeat. */
    private static final int SMALLEST_BUDGET = 4096;

    /** Keeps a partial aggregate, whose strings come from different rows, well within a frame. */
    private static final int MAX_COMBINED_BYTES = 200_000;

    private final Accumulators accumulators;
    private final SumLimits sums;
    private final int[] unboundedFields;
    private final int maxCombinedLength;
    private final boolean windowed;
    private final FrameWriter frames;
    private final LongSupplier budget;
    private final CombinerPayoff payoff = new CombinerPayoff();
    private final HeapMeter meter = new HeapMeter();
    private final TreeMap<Long, GroupTable> tables = new TreeMap<>();
    private final ByteSink partial = new ByteSink(64);
    private @Nullable GroupTable recent;
    private long recentWindow;
    private long limit;

    Combiner(Aggregation aggregation, FrameWriter frames, LongSupplier budget) {
        this.accumulators = new Accumulators(aggregation);
        this.sums = new SumLimits(aggregation);
        this.unboundedFields = accumulators.unboundedFields();
        this.maxCombinedLength = MAX_COMBINED_BYTES / (1 + 2 * unboundedFields.length);
        this.windowed = aggregation.usesEventTime();
        this.frames = frames;
        this.budget = budget;
    }

    /** Ask once for each row. */
    boolean wants(Row row, int keyLength) {
        if (sums.isLarge(row)) {
            standAside();
            return false;
        }
        if (limit < SMALLEST_BUDGET) {
            limit = budget.getAsLong();
        }
        return limit >= SMALLEST_BUDGET && payoff.shouldCombine() && keyLength <= maxCombinedLength && isSmall(row);
    }

    /** A sum is near its limit. Rows now travel one by one and in order, so that only those that overflow it are bad. */
    private void standAside() {
        if (!tables.isEmpty()) {
            drainBelow(Long.MAX_VALUE);
        }
        payoff.pause();
    }

    private boolean isSmall(Row row) {
        for (int field : unboundedFields) {
            if (!row.isNull(field) && row.getSlice(field).length() > maxCombinedLength) {
                return false;
            }
        }
        return true;
    }

    void add(long window, byte[] key, int keyLength, Row row) {
        GroupTable table = recent != null && window == recentWindow ? recent : tableOf(window);
        int hash = KeyHash.forState(key, 0, keyLength);
        int entry = table.find(hash, key, 0, keyLength);
        if (entry == GroupTable.ABSENT) {
            if (table.size() % GROUPS_PER_BUDGET_CHECK == 0) {
                limit = budget.getAsLong();
            }
            entry = table.insert(hash, key, 0, keyLength);
            payoff.countGroup();
        }
        accumulators.add(row, table, entry);
        if (sums.isLarge(table, entry)) {
            standAside();
        } else if (meter.bytes() > limit) {
            drainBelow(Long.MAX_VALUE);
        }
    }

    private GroupTable tableOf(long window) {
        GroupTable table = tables.computeIfAbsent(window, start -> new GroupTable(accumulators.words(), meter));
        recent = table;
        recentWindow = window;
        return table;
    }

    /** Sends the windows that start before the given time. */
    void drainBelow(long start) {
        SortedMap<Long, GroupTable> due = tables.headMap(start);
        due.forEach(this::send);
        due.clear();
        recent = null;
        payoff.drained();
    }

    private void send(long window, GroupTable table) {
        for (int entry : table.entries()) {
            partial.setSize(0);
            table.writeKey(entry, partial);
            if (windowed) {
                Binary.writeLong(partial, window);
            }
            accumulators.write(table, entry, partial);
            frames.add(Frame.Kind.PARTIALS, partial, table.keyLength(entry), false);
        }
        table.release();
    }
}
