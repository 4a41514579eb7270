package dev.millrace.engine.upgrade;

import dev.millrace.engine.aggregate.CallChange;
import dev.millrace.engine.binary.RowChange;
import dev.millrace.engine.plan.Lineage.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Which of some old fields or aggregates each new one goes on from.
 *
 * @param from for each new one, the old one's number, or {@link #NONE}
 */
record Matching(List<Value> before, List<Value> after, List<Integer> from) {
    static final int NONE = CallChange.NEW;

    /** @param lenient whether a value stays itself when only its expression changes */
    static Matching of(List<Value> before, List<Value> after, boolean lenient) {
        Matching matching = new Matching(before, after, new ArrayList<>(Collections.nCopies(after.size(), NONE)));
        matching.pairEqual();
        matching.pairSole(Matching::isSame);
        if (lenient) {
            matching.pairSole((old, value) ->
                    old.names().equals(value.names()) && old.reads().equals(value.reads()));
            // Only a sink's name can vouch for a value that reads more columns, or fewer.
            matching.pairSole((old, value) ->
                    !old.names().isEmpty() && old.names().equals(value.names()) && nest(old.reads(), value.reads()));
        }
        return matching;
    }

    /** Whether both are computed alike, though a UNION ALL may have gained or lost arms. */
    static boolean isSame(Value old, Value value) {
        return old.sent() == value.sent() && nest(old.ids(), value.ids());
    }

    private static boolean nest(List<String> one, List<String> other) {
        return one.containsAll(other) || other.containsAll(one);
    }

    private void pairEqual() {
        Map<List<String>, Integer> places = new HashMap<>();
        IntStream.range(0, before.size())
                .forEach(old -> places.putIfAbsent(before.get(old).ids(), old));
        for (int i = 0; i < after.size(); i++) {
            List<String> ids = after.get(i).ids();
            if (!ids.isEmpty()) {
                from.set(i, i < before.size() && before.get(i).ids().equals(ids) ? i : places.getOrDefault(ids, NONE));
            }
        }
    }

    /** Pairs those that are left, where neither has a choice. */
    private void pairSole(BiPredicate<Value, Value> alike) {
        List<Integer> olds = dropped();
        List<Integer> news = added();
        for (int i : news) {
            List<Integer> candidates = olds.stream()
                    .filter(old -> alike.test(before.get(old), after.get(i)))
                    .toList();
            if (candidates.size() == 1
                    && news.stream()
                                    .filter(other -> alike.test(before.get(candidates.get(0)), after.get(other)))
                                    .count()
                            == 1) {
                from.set(i, candidates.get(0));
            }
        }
    }

    boolean isAdded(int index) {
        return after.get(index).sent() && from.get(index) == NONE;
    }

    List<Integer> added() {
        return IntStream.range(0, after.size()).filter(this::isAdded).boxed().toList();
    }

    /** By their old numbers. */
    List<Integer> dropped() {
        Set<Integer> kept = new HashSet<>(from);
        return IntStream.range(0, before.size())
                .filter(old -> before.get(old).sent() && !kept.contains(old))
                .boxed()
                .toList();
    }

    List<Integer> kept() {
        return IntStream.range(0, after.size())
                .filter(i -> from.get(i) != NONE)
                .boxed()
                .toList();
    }

    /** The predecessor of one that is kept. */
    Value old(int index) {
        return before.get(from.get(index));
    }

    /** Whether the old bytes are right for the new values, though they may hold some that nobody reads any more. */
    boolean isInPlace() {
        return before.size() == after.size()
                && IntStream.range(0, after.size())
                        .allMatch(i -> before.get(i).type().equals(after.get(i).type())
                                && (from.get(i) == i || !after.get(i).sent()));
    }

    /** As a {@link RowChange} takes it. */
    List<Integer> orBlanks() {
        return IntStream.range(0, after.size())
                .mapToObj(
                        i -> from.get(i) != NONE ? from.get(i) : after.get(i).count() ? RowChange.ZERO : RowChange.NULL)
                .toList();
    }
}
