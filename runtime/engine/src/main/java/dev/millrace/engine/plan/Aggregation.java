package dev.millrace.engine.plan;

import java.lang.annotation.Retention;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY. A result row is the key, then, with a window, its start and its end, then one field per call. With a window,
 * each result is emitted once, when the window closes. Without, it follows a retraction of its key's last result.
 *
 * @param upserts leaves those retractions out, for readers that keep only each key's newest row
 */
public record Aggregation(Keyed input, @Nullable Window window, List<Aggregate> calls, boolean upserts)
        implements OperatorPlan {

    public int keyCount() {
        return input.keyCount();
    }

    /** The result's field that holds the first call. */
    public int firstCall() {
        return keyCount() + (window == null ? 0 : 2);
    }

    /** Whether rows can be summed up before the shuffle. */
    public boolean isCombinable() {
        return !input.updating()
                && !(window instanceof Window.Session)
                && calls.stream().allMatch(Aggregate::isCombinable);
    }

    /** Whether a group's state grows with its inserted rows. */
    public boolean collects() {
        return calls.stream().anyMatch(call -> call.distinct() || call.function() == Aggregate.Function.LISTAGG);
    }

    @Override
    public String kind() {
        return window == null ? "aggregate" : "window";
    }

    @Override
    public List<Keyed> inputs() {
        return List.of(input);
    }

    @Override
    public boolean updating() {
        return window == null;
    }

    @Override
    public Retention retention() {
        if (window != null) {
            return Retention.UNTIL_CLOSED;
        }
        return keyCount() == 0 && !collects() ? Retention.BOUNDED : Retention.GROWING;
    }

    @Override
    public String settings() {
        return Aggregate.shape(calls)
                + (window == null ? "" : " in " + window.shape())
                + (upserts ? " as upserts" : "");
    }
}
