package dev.millrace.engine.plan;

import java.util.List;

/**
 * Top-N: the rows of each key whose places, from 1, are in a range. A result is the row, followed by its place. If the
 * input has an event time, it is the last millisecond of the key's window, and the rows are emitted when that closes.
 *
 * @param newestFirst which of two inserted rows that are equal in the order comes first
 * @param numbered false if nobody reads the place, so that a row which only moves is no change
 */
public record Rank(Keyed input, List<SortKey> order, boolean newestFirst, long first, long last, boolean numbered)
        implements OperatorPlan {
    /** A key's rows up to the last place are held on the heap while they are compared with their successors. */
    public static final long MAX_PLACES = 100_000;

    /** A field to sort by. */
    public record SortKey(int field, boolean descending, boolean nullsFirst) {}

    public Rank unnumbered() {
        return new Rank(input, order, newestFirst, first, last, false);
    }

    @Override
    public String kind() {
        return "rank";
    }

    @Override
    public List<Keyed> inputs() {
        return List.of(input);
    }

    @Override
    public boolean updating() {
        return !usesEventTime();
    }

    @Override
    public Retention retention() {
        if (usesEventTime()) {
            return Retention.UNTIL_CLOSED;
        }
        return input.keyCount() == 0 || input.updating() ? Retention.BOUNDED : Retention.GROWING;
    }

    @Override
    public String settings() {
        List<String> keys = order.stream()
                .map(key ->
                        key.field() + (key.descending() ? " desc" : " asc") + (key.nullsFirst() ? " nulls first" : ""))
                .toList();
        return "places " + first + " to " + last + " by " + keys + (newestFirst ? " newest first" : "")
                + (numbered ? " numbered" : "");
    }
}
