package dev.millrace.engine.aggregate;

import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;

/** SUM and AVG of what fits a long. The two words after the count are the low and the high half of a sum of 128 bits. */
record ExactSum(Aggregate call, int argument, int scale, int count) implements Accumulator {
    static final int WORDS = 3;

    @Override
    public void add(Group group, Row row, long order, int sign) {
        long value = row.getLong(argument);
        include(group, 1, value, value >> 63, sign);
    }

    @Override
    public void add(Group group, Partial partial) {
        long low = partial.sums.getLong(argument);
        include(group, partial.counts[argument], low, partial.wraps[argument] + (low >> 63), 1);
    }

    @Override
    public void export(Group group, Partial into) {
        long low = group.word(count + 1);
        into.counts[argument] = group.word(count);
        into.sums.setLong(argument, low);
        into.wraps[argument] = group.word(count + 2) - (low >> 63);
    }

    @Override
    public void merge(Group from, Group into, int sign) {
        include(into, from.word(count), from.word(count + 1), from.word(count + 2), sign);
    }

    private void include(Group group, long values, long low, long high, int sign) {
        long before = group.word(count + 1);
        long after = before + sign * low;
        boolean carries = Long.compareUnsigned(sign > 0 ? after : before, low) < 0;
        group.addToWord(count, sign * values);
        group.setWord(count + 1, after);
        group.addToWord(count + 2, sign * (high + (carries ? 1 : 0)));
    }

    @Override
    public void result(Group group, Row out, int field) {
        if (group.word(count) <= 0) {
            out.setNull(field);
            return;
        }
        long low = group.word(count + 1);
        ExactResults.setSum(
                call,
                new ExactResults.WideSum(low, group.word(count + 2) - (low >> 63), scale),
                group.word(count),
                out,
                field);
    }
}
