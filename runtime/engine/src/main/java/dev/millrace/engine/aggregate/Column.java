package dev.millrace.engine.aggregate;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.plan.Aggregate.Function;
import java.util.List;
import java.util.Objects;

/**
 * An input field that calls aggregate, and where its words lie within a group's state. Calls on one field share them.
 *
 * @param count the word that counts values that are not NULL; the others mean nothing while it is zero
 * @param sum the first of two words, or {@link #UNUSED}; likewise {@code min} and {@code max}, of one word each
 * @param end the word after the last
 */
record Column(int field, DataType type, int count, int sum, int min, int max, int end) {
    static final int UNUSED = -1;

    static Column of(int field, DataType type, List<Aggregate> calls, int firstWord) {
        List<Function> functions = calls.stream()
                .filter(call -> Objects.equals(call.argument(), field))
                .map(Aggregate::function)
                .toList();
        int next = firstWord + 1;
        int sum = UNUSED;
        if (functions.contains(Function.SUM) || functions.contains(Function.AVG)) {
            sum = next;
            next += 2;
        }
        int min = functions.contains(Function.MIN) ? next++ : UNUSED;
        int max = functions.contains(Function.MAX) ? next++ : UNUSED;
        return new Column(field, type, firstWord, sum, min, max, next);
    }

    boolean hasSum() {
        return sum != UNUSED;
    }

    boolean hasMin() {
        return min != UNUSED;
    }

    boolean hasMax() {
        return max != UNUSED;
    }

    boolean isOnlyCounted() {
        return end == count + 1;
    }

    /** Of one call's column: where its summary comes among those of its field, in a partial aggregate. */
    int place() {
        return (hasSum() ? 1 : 0) + (hasMin() ? 2 : 0) + (hasMax() ? 3 : 0);
    }

    /** The word that holds the result of MIN or of MAX. */
    int extreme(Aggregate call) {
        return call.function() == Function.MIN ? min : max;
    }
}
