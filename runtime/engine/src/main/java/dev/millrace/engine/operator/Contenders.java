package dev.millrace.engine.operator;

import dev.millrace.engine.binary.KeyHash;
import dev.millrace.engine.binary.Sortable;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Rank;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.state.GroupTable;
import dev.millrace.engine.state.HeapMeter;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Spares a top-N's shuffle the rows that cannot take a place, since enough better ones of their key have been sent in the same batch.
 * It compares the first eight bytes of the first sort key, and lets ties through.
 */
final class Contenders {
    /** A key takes a word for each place. */
    private static final int MOST_PLACES = 32;

    private final Rank.SortKey order;
    private final DataType type;
    private final int places;
    private final LongSupplier budget;
    private final CombinerPayoff payoff = new CombinerPayoff();
    private final HeapMeter meter = new HeapMeter();
    private final ByteSink bytes = new ByteSink(16);

    /** For each key, how many rows it has sent, and the best of their standings, in order. */
    private GroupTable sent;

    private Contenders(Rank rank, LongSupplier budget) {
        this.order = rank.order().get(0);
        this.type = rank.input().type(order.field());
        this.places = (int) rank.last();
        this.budget = budget;
        this.sent = new GroupTable(1 + places, meter);
    }

    /** Null unless the stage is a top-N whose better rows can neither be retracted nor expire. */
    static @Nullable Contenders of(StatefulStage reader, LongSupplier budget) {
        return reader.operator() instanceof Rank rank
                        && !rank.input().updating()
                        && reader.ttl() == null
                        && !rank.order().isEmpty()
                        && rank.last() >= 1
                        && rank.last() <= MOST_PLACES
                ? new Contenders(rank, budget)
                : null;
    }

    /** Lower for a better row, or the same. */
    long standingOf(Row row) {
        if (row.isNull(order.field())) {
            return order.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        bytes.setSize(0);
        Sortable.write(row, order.field(), type, false, bytes);
        long ascending = Sortable.prefix(bytes.array(), 0, bytes.size());
        return order.descending() ? ~ascending : ascending;
    }

    /** Whether to send a row, which then counts as sent. */
    boolean admit(byte[] key, int keyLength, long standing) {
        if (!payoff.shouldCombine()) {
            return true;
        }
        int hash = KeyHash.forState(key, 0, keyLength);
        int entry = sent.find(hash, key, 0, keyLength);
        if (entry == GroupTable.ABSENT) {
            if (meter.bytes() > budget.getAsLong()) {
                forget();
            }
            entry = sent.insert(hash, key, 0, keyLength);
        }
        long[] words = sent.words();
        int taken = (int) words[entry];
        if (taken == places && standing > words[entry + places]) {
            return false;
        }
        int place = Math.min(places, taken + 1);
        words[entry] = place;
        for (; place > 1 && words[entry + place - 1] > standing; place--) {
            words[entry + place] = words[entry + place - 1];
        }
        words[entry + place] = standing;
        payoff.countGroup();
        return true;
    }

    void forget() {
        if (sent.size() > 0) {
            sent.release();
            sent = new GroupTable(1 + places, meter);
            payoff.drained();
        }
    }
}
