package dev.millrace.engine.aggregate;

import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import java.math.BigDecimal;
import java.math.BigInteger;

/** SUM and AVG of decimals too wide for a long. The sum is under a key of its own. */
record WideDecimalSum(Aggregate call, int argument, int scale, int count, byte[] key) implements Accumulator {

    @Override
    public void add(Group group, Row row, long order, int sign) {
        include(group, 1, row.getBigDecimal(argument).unscaledValue(), sign);
    }

    @Override
    public void add(Group group, Partial partial) {
        include(
                group,
                partial.counts[argument],
                partial.sums.getBigDecimal(argument).unscaledValue(),
                1);
    }

    @Override
    public void export(Group group, Partial into) {
        into.counts[argument] = group.word(count);
        into.sums.setBigDecimal(argument, new BigDecimal(sum(group), scale));
    }

    @Override
    public void merge(Group from, Group into, int sign) {
        include(into, from.word(count), sum(from), sign);
    }

    private void include(Group group, long values, BigInteger unscaled, int sign) {
        group.addToWord(count, sign * values);
        group.bucket()
                .put(
                        key,
                        sum(group).add(sign > 0 ? unscaled : unscaled.negate()).toByteArray());
    }

    private BigInteger sum(Group group) {
        byte[] sum = group.bucket().get(key);
        return sum == null ? BigInteger.ZERO : new BigInteger(sum);
    }

    @Override
    public void result(Group group, Row out, int field) {
        if (group.word(count) <= 0) {
            out.setNull(field);
        } else {
            ExactResults.set(call, new BigDecimal(sum(group), scale), group.word(count), out, field);
        }
    }
}
