package dev.millrace.engine.aggregate;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;

/**
 * SUM and AVG of FLOAT and DOUBLE. A value that has been taken out must leave no trace. So NaN and the infinities are
 * counted, not added, and a retractable group also sums up its rounding errors, by Neumaier's method.
 */
record DoubleSum(Aggregate call, int argument, int count) implements Accumulator {
    static final int WORDS = 5;

    private static final int SUM = 1;
    private static final int ERROR = 2;

    // NaN counts as both infinities, whose sum it is.
    private static final int ABOVE_ALL = 3;
    private static final int BELOW_ALL = 4;

    @Override
    public void add(Group group, Row row, long order, int sign) {
        include(group, 1, row.getDouble(argument), sign);
    }

    @Override
    public void add(Group group, Partial partial) {
        include(group, partial.counts[argument], partial.sums.getDouble(argument), 1);
    }

    @Override
    public void export(Group group, Partial into) {
        into.counts[argument] = group.word(count);
        into.sums.setDouble(argument, total(group));
    }

    @Override
    public void merge(Group from, Group into, int sign) {
        into.addToWord(count + ABOVE_ALL, sign * from.word(count + ABOVE_ALL));
        into.addToWord(count + BELOW_ALL, sign * from.word(count + BELOW_ALL));
        include(into, from.word(count), get(from, SUM), sign);
    }

    private void include(Group group, long values, double value, int sign) {
        group.addToWord(count, sign * values);
        if (!Double.isFinite(value)) {
            group.addToWord(count + ABOVE_ALL, value == Double.NEGATIVE_INFINITY ? 0 : sign);
            group.addToWord(count + BELOW_ALL, value == Double.POSITIVE_INFINITY ? 0 : sign);
        } else {
            addFinite(group, sign * value);
        }
        if (group.word(count) == 0) {
            set(group, SUM, 0);
            set(group, ERROR, 0);
        }
    }

    private void addFinite(Group group, double value) {
        double before = get(group, SUM);
        double after = before + value;
        set(group, SUM, after);
        if (group.isRetractable() && Double.isFinite(after)) {
            double lost = Math.abs(before) >= Math.abs(value) ? (before - after) + value : (value - after) + before;
            set(group, ERROR, get(group, ERROR) + lost);
        }
    }

    @Override
    public void result(Group group, Row out, int field) {
        if (group.word(count) <= 0) {
            out.setNull(field);
            return;
        }
        double sum = total(group);
        double value = call.function() == Aggregate.Function.AVG ? sum / (double) group.word(count) : sum;
        out.setDouble(field, call.result().kind() == DataType.Kind.FLOAT ? (float) value : value);
    }

    private double total(Group group) {
        return get(group, SUM)
                + get(group, ERROR)
                + (group.word(count + ABOVE_ALL) > 0 ? Double.POSITIVE_INFINITY : 0)
                + (group.word(count + BELOW_ALL) > 0 ? Double.NEGATIVE_INFINITY : 0);
    }

    private double get(Group group, int word) {
        return Double.longBitsToDouble(group.word(count + word));
    }

    private void set(Group group, int word, double value) {
        group.setWord(count + word, Double.doubleToLongBits(value));
    }
}
