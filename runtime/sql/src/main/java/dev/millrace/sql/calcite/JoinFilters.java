package dev.millrace.sql.calcite;

import dev.millrace.engine.plan.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** The conditions in a join's ON and in the WHERE above it, each at the earliest place where it means the same. */
record JoinFilters(List<RexNode> left, List<RexNode> right, List<RexNode> on, List<RexNode> after) {

    private static final Set<String> STRICT =
            Set.of("=", "<>", "<", "<=", ">", ">=", "+", "-", "*", "/", "NOT", "LIKE", "||");

    /** An outer join need not pad a side with NULLs that the WHERE above it drops again. */
    static Join.Type narrowed(Join.Type type, int leftWidth, List<RexNode> where) {
        boolean left = type.preserves(0)
                && where.stream().noneMatch(condition -> failsWithout(condition, column -> column >= leftWidth));
        boolean right = type.preserves(1)
                && where.stream().noneMatch(condition -> failsWithout(condition, column -> column < leftWidth));
        if (left) {
            return right ? Join.Type.FULL : Join.Type.LEFT;
        }
        return right ? Join.Type.RIGHT : Join.Type.INNER;
    }

    /** Whether the condition cannot be true if the given columns are NULL. */
    private static boolean failsWithout(RexNode condition, IntPredicate nulls) {
        List<RexNode> operands = condition instanceof RexCall call ? call.getOperands() : List.of();
        return switch (nameOf(condition)) {
            case "OR" -> operands.stream().allMatch(operand -> failsWithout(operand, nulls));
            case "AND" -> operands.stream().anyMatch(operand -> failsWithout(operand, nulls));
            case "BETWEEN" -> operands.stream().anyMatch(operand -> isNull(operand, nulls));
            case "IN", "IS TRUE", "IS FALSE" -> isNull(operands.get(0), nulls);
            case "NOT" ->
                nameOf(operands.get(0)).equals("IS NULL")
                        ? isNull(((RexCall) operands.get(0)).getOperands().get(0), nulls)
                        : isNull(condition, nulls);
            default -> isNull(condition, nulls);
        };
    }

    private static boolean isNull(RexNode value, IntPredicate nulls) {
        if (value instanceof RexInputRef column) {
            return nulls.test(column.getIndex());
        }
        return STRICT.contains(nameOf(value))
                && ((RexCall) value).getOperands().stream().anyMatch(operand -> isNull(operand, nulls));
    }

    private static String nameOf(RexNode node) {
        return node instanceof RexCall call ? call.getOperator().getName() : "";
    }

    /** Whether the condition reads only columns that a projection over a join passes on unchanged, and may go below it. */
    static boolean reachesJoin(RexNode condition, Project project) {
        RelNode below = project;
        while (below instanceof Filter
                || (below instanceof Project each && !Projections.hasWindows(each.getProjects()))) {
            below = below.getInput(0);
        }
        return below instanceof org.apache.calcite.rel.core.Join
                && RelOptUtil.InputFinder.bits(condition).asList().stream()
                        .allMatch(column -> project.getProjects().get(column) instanceof RexInputRef);
    }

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
