package dev.millrace.sql.calcite;

import dev.millrace.sql.expr.Suggestions;
import dev.millrace.sql.query.Ordering;
import dev.millrace.sql.query.Overs;
import dev.millrace.sql.query.Terms;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/** Rewrites {@code function OVER window} as an {@link OverCall}. */
final class OverRewriter {
    static final Set<String> NEED_OVER = Set.of("ROW_NUMBER", "RANK", "DENSE_RANK", "LAG");

    private final ExpressionRewriter expressions;
    private final AggregateRewriter aggregates;
    private final QueryText text;

    /** The WINDOW clause of the query whose columns are being rewritten; null wherever OVER may not stand. */
    private @Nullable SqlNodeList named;

    private record Clause(List<SqlNode> operands, int partitionKeys, List<Ordering.Direction> directions) {}

    OverRewriter(ExpressionRewriter expressions, AggregateRewriter aggregates, QueryText text) {
        this.expressions = expressions;
        this.aggregates = aggregates;
        this.text = text;
    }

    /** Runs work that rewrites a part of a query in which OVER may stand. */
    <T> T within(@Nullable SqlNodeList windows, Supplier<T> work) {
        SqlNodeList before = named;
        named = windows;
        try {
            return work.get();
        } finally {
            named = before;
        }
    }

    <T> T outside(Supplier<T> work) {
        return within(null, work);
    }

    SqlNode rewrite(SqlCall over, int depth) {
        if (named == null) {
            throw text.unsupported("OVER in this place", over, "; select it in a subquery, and use that column here");
        }
        SqlWindow window = resolve(over.operand(1), named, 0);
        return outside(() -> function(over.operand(0), window, clause(window, depth), depth));
    }

    private SqlNode function(SqlCall call, SqlWindow window, Clause clause, int depth) {
        String name = AggregateRewriter.nameOf(call);
        if (name.equals("LAG")) {
            return lag(call, clause, depth);
        }
        if (NEED_OVER.contains(name)) {
            if (call.operandCount() > 0) {
                throw QueryText.fault(call.getParserPosition(), name + " takes nothing; write " + name + "()");
            }
            return create(
                    new OverCall(
                            OverCall.Kind.valueOf(name), null, null, 0, 0, clause.partitionKeys(), clause.directions()),
                    call,
                    List.of(),
                    clause);
        }
        AggregateRewriter.Aggregated aggregated = aggregates
                .read(call, depth)
                .orElseThrow(() -> text.unsupported(
                        name + " with OVER",
                        call,
                        name.equals("LEAD") ? ", as it needs rows that have yet to come; use LAG" : ""));
        OverCall over = new OverCall(
                OverCall.Kind.AGGREGATE,
                aggregated.signature(),
                frame(window),
                0,
                aggregated.arguments().size(),
                clause.partitionKeys(),
                clause.directions());
        return create(over, call, aggregated.arguments(), clause);
    }

    /** A default stands in for a row that is missing, and not for a NULL in one that is there. */
    private SqlNode lag(SqlCall call, Clause clause, int depth) {
        if (call.operandCount() < 1 || call.operandCount() > 3) {
            throw QueryText.fault(call.getParserPosition(), "write LAG(x [, rows [, default]])");
        }
        long rows = call.operandCount() == 1 ? 1 : count(call.operand(1));
        OverCall lag =
                new OverCall(OverCall.Kind.LAG, null, null, rows, 1, clause.partitionKeys(), clause.directions());
        SqlNode value = create(lag, call, List.of(expressions.value(call.operand(0), depth)), clause);
        if (call.operandCount() < 3) {
            return value;
        }
        SqlNode exists = create(
                lag,
                call,
                List.of(expressions.value(SqlLiteral.createBoolean(true, call.getParserPosition()), depth)),
                clause);
        return expressions.call(
                expressions.find("CASE", call),
                Notation.CASE,
                call,
                List.of(exists, value, expressions.rewrite(call.operand(2), depth)));
    }

    private SqlNode create(OverCall over, SqlCall written, List<SqlNode> arguments, Clause clause) {
        return expressions.call(
                over.function(), operands -> "OVER", written, Terms.concat(arguments, clause.operands()));
    }

    private Clause clause(SqlWindow window, int depth) {
        if (window.getOrderList().isEmpty()) {
            throw QueryText.fault(window.getParserPosition(), "an OVER window needs an ORDER BY");
        }
        List<SqlNode> operands = new ArrayList<>();
        window.getPartitionList().forEach(key -> operands.add(expressions.value(key, depth)));
        List<Ordering.Direction> directions = new ArrayList<>();
        for (SqlNode node : window.getOrderList()) {
            SortItem item = SortItem.of(node);
            operands.add(expressions.value(item.value(), depth));
            directions.add(item.direction());
        }
        return new Clause(operands, window.getPartitionList().size(), directions);
    }

    private Overs.Frame frame(SqlWindow window) {
        SqlNode lower = window.getLowerBound();
        SqlNode upper = window.getUpperBound();
        if (upper != null && !SqlWindow.isCurrentRow(upper)) {
            throw QueryText.fault(upper.getParserPosition(), "an OVER window must end at the CURRENT ROW");
        }
        if (!SqlWindow.isExcludeNoOthers(window.getExclude())) {
            throw text.unsupported("EXCLUDE", window);
        }
        boolean byRange = !window.isRows();
        if (lower == null || SqlWindow.isUnboundedPreceding(lower)) {
            return new Overs.Frame(byRange, null);
        }
        if (SqlWindow.isCurrentRow(lower)) {
            return new Overs.Frame(byRange, 0L);
        }
        SqlNode distance = lower.getKind() == SqlKind.PRECEDING ? ((SqlCall) lower).operand(0) : lower;
        if (!byRange) {
            return new Overs.Frame(false, count(distance));
        }
        if (distance instanceof SqlIntervalLiteral interval && Literals.millis(interval) >= 0) {
            return new Overs.Frame(true, Literals.millis(interval));
        }
        throw QueryText.fault(
                lower.getParserPosition(),
                "a RANGE reaches back by a time; write it as in RANGE BETWEEN INTERVAL '1' MINUTE PRECEDING AND CURRENT ROW");
    }

    /** A number of rows. */
    static long count(SqlNode node) {
        if (node instanceof SqlNumericLiteral number
                && number.isInteger()
                && number.getValueAs(BigDecimal.class).signum() >= 0
                && number.getValueAs(BigDecimal.class).precision() < 10) {
            return number.longValue(true);
        }
        throw QueryText.fault(node.getParserPosition(), "expected a number of rows, from 0 to 999999999");
    }

    /** A window may begin with another's name, and add what that one leaves out. */
    private static SqlWindow resolve(SqlNode node, SqlNodeList windows, int depth) {
        QueryText.checkNesting(node, depth);
        if (node instanceof SqlIdentifier name) {
            List<String> names = windows.stream()
                    .map(window -> String.valueOf(((SqlWindow) window).getDeclName()))
                    .toList();
            if (!names.contains(name.toString())) {
                throw QueryText.fault(
                        name.getParserPosition(),
                        "there is no window " + name
                                + Suggestions.didYouMean(name.toString(), names, "; declare it in a WINDOW clause"));
            }
            return resolve(windows.get(names.indexOf(name.toString())), windows, depth + 1);
        }
        SqlWindow window = (SqlWindow) node;
        if (window.getRefName() == null) {
            return window;
        }
        SqlWindow base = resolve(window.getRefName(), windows, depth + 1);
        SqlWindow framed = window.getLowerBound() == null ? base : window;
        return SqlWindow.create(
                null,
                null,
                (window.getPartitionList().isEmpty() ? base : window).getPartitionList(),
                (window.getOrderList().isEmpty() ? base : window).getOrderList(),
                SqlLiteral.createBoolean(framed.isRows(), window.getParserPosition()),
                framed.getLowerBound(),
                framed.getUpperBound(),
                null,
                framed.getExclude(),
                window.getParserPosition());
    }
}
