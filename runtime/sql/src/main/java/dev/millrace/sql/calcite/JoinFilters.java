package dev.millrace.sql.calcite;

import dev.millrace.engine.plan.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** The conditions in a join's ON and in the WHERE above it, each at the earliest place where it means the same. */
record JoinFilters(List<RexNode> left, List<RexNode> right, List<RexNode> on, List<RexNode> after) {

    static JoinFilters of(Join.Type type, int leftWidth, List<RexNode> on, List<RexNode> where) {
        JoinFilters filters =
                new JoinFilters(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        // ON drops no row of a side that is preserved. WHERE must see the NULLs of a side that is padded.
        on.forEach(condition -> filters.place(condition, leftWidth, side -> !type.preserves(side), filters.on));
        where.forEach(condition -> filters.place(
                condition,
                leftWidth,
                side -> !type.preserves(1 - side),
                type == Join.Type.INNER ? filters.on : filters.after));
        return filters;
    }

    private void place(RexNode condition, int leftWidth, IntPredicate mayFilter, List<RexNode> otherwise) {
        ImmutableBitSet columns = RelOptUtil.InputFinder.bits(condition);
        if (columns.length() <= leftWidth && mayFilter.test(0)) {
            left.add(condition);
        } else if (columns.nextSetBit(0) >= leftWidth && mayFilter.test(1)) {
            right.add(RexUtil.shift(condition, -leftWidth));
        } else {
            otherwise.add(condition);
        }
    }
}
