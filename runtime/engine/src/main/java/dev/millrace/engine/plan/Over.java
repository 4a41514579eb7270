package dev.millrace.engine.plan;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An OVER window: each key's rows are emitted in the order of their times. A result is the row, then its number, its rank
 * and its dense rank, then one field per call, then one per lag.
 *
 * @param byRange whether the frame is measured in milliseconds, with all rows of the current row's time, and not in rows
 * @param preceding how far the frame reaches back; null for all the way
 * @param counted whether anybody reads the number or the ranks
 */
public record Over(
        Keyed input, boolean byRange, @Nullable Long preceding, List<Aggregate> calls, List<Lag> lags, boolean counted)
        implements OperatorPlan {
    /** The number and the two ranks. */
    public static final int COUNTERS = 3;

    /** A field of the row that came some rows before; NULL if there is none. */
    public record Lag(int field, long rows) {}

    @Override
    public String kind() {
        return "over";
    }

    @Override
    public List<Keyed> inputs() {
        return List.of(input);
    }

    @Override
    public boolean updating() {
        return false;
    }

    @Override
    public Retention retention() {
        if (byRange && preceding != null && lags.isEmpty() && !counted) {
            return Retention.UNTIL_CLOSED;
        }
        return input.keyCount() == 0 && (preceding != null || calls.stream().allMatch(Aggregate::isCombinable))
                ? Retention.BOUNDED
                : Retention.GROWING;
    }

    @Override
    public String settings() {
        return Aggregate.shape(calls) + (byRange ? " range " : " rows ") + Objects.toString(preceding, "unbounded")
                + " lags "
                + lags.stream().map(lag -> lag.field() + " by " + lag.rows()).toList() + (counted ? " counted" : "");
    }
}
