package dev.millrace.engine.plan;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a stateful stage's values mean, whatever their places in its rows, so that two plans can be compared. It is
 * stored as JSON, and its hashes stay the same from release to release.
 *
 * @param calls one for each aggregate that the operator computes
 * @param variances the calls that each variance is made of, which must have seen the same rows
 * @param condition a hash of what a join's partners must meet besides their keys
 * @param code a hash of a processor's code, and of what it is given
 * @param upserts by name, the sinks whose rows the stage's results replace
 */
public record Lineage(
        List<Input> inputs,
        List<Value> calls,
        List<List<Integer>> variances,
        String condition,
        String code,
        Map<String, Upserts> upserts) {

    /** One of the operator's inputs, with a feed for each arm of a UNION ALL. */
    public record Input(List<Feed> feeds, List<Value> fields) {}

    /** @param steps a hash of the filters and expansions on the way, and for updating rows, of users' functions and tables' locations too */
    public record Feed(String stage, boolean updating, String steps) {}

    /**
     * A field or an aggregate.
     *
     * @param text SQL, for messages
     * @param ids sorted hashes of how each feed computes it from the sources. None for a field that nobody reads, and that is sent as NULL
     * @param reads sorted hashes of the columns that it reads; for an aggregate, together with its function
     * @param names of the sinks' columns that show it, sorted
     * @param copyOf the field of the one feed's results that it repeats, if it does
     * @param count whether it is a COUNT that is still being updated, and so is 0 and not NULL before its first value
     */
    public record Value(
            String text,
            String type,
            List<String> ids,
            List<String> reads,
            List<String> names,
            @Nullable Integer copyOf,
            boolean count) {
        public boolean sent() {
            return !ids.isEmpty();
        }
    }

    /**
     * @param rows a hash of which results reach the sink, and under which key
     * @param columns a hash of what is written of them
     */
    public record Upserts(String rows, String columns) {}
}
