package dev.millrace.sql.calcite;

import dev.millrace.sql.function.AggregateFunction;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Rewrites the calls of aggregates, with their DISTINCT and their FILTER, and hands those with an OVER on. */
final class AggregateRewriter {
    private final ExpressionRewriter expressions;
    private final QueryText text;
    private final OverRewriter overs;
    private final CollectingSyntax collecting;
    private int count;

    /** An aggregate, and its argument if it has one. */
    record Aggregated(AggregateOperator.Signature signature, List<SqlNode> arguments) {}

    AggregateRewriter(ExpressionRewriter expressions, QueryText text) {
        this.expressions = expressions;
        this.text = text;
        this.collecting = new CollectingSyntax(expressions);
        this.overs = new OverRewriter(expressions, this, text);
    }

    OverRewriter overs() {
        return overs;
    }

    /** How many it has rewritten. */
    int count() {
        return count;
    }

    /** Empty if the call is no aggregate, and has no OVER. */
    Optional<SqlNode> call(SqlCall call, int depth) {
        if (call.getKind() == SqlKind.OVER) {
            return Optional.of(overs.rewrite(call, depth));
        }
        if (OverRewriter.NEED_OVER.contains(nameOf(call))) {
            throw QueryText.fault(
                    call.getParserPosition(), nameOf(call) + " needs OVER (PARTITION BY ... ORDER BY ...) after it");
        }
        return overs.outside(() -> read(call, depth)).map(aggregated -> {
            count++;
            return new AggregateOperator(aggregated.signature(), call.getParserPosition())
                    .createCall(call.getParserPosition(), aggregated.arguments());
        });
    }

    /** Where a FILTER does not hold, the argument becomes NULL, which every aggregate skips. */
    Optional<Aggregated> read(SqlCall call, int depth) {
        if (call.getKind() != SqlKind.FILTER) {
            return collecting
                    .read(call, depth)
                    .or(() -> AggregateFunction.find(nameOf(call)).map(function -> unfiltered(function, call, depth)));
        }
        SqlCall inner = call.operand(0);
        Aggregated all = read(inner, depth).orElseThrow(() -> text.unsupported("FILTER after " + nameOf(inner), call));
        SqlParserPos position = inner.getParserPosition();
        List<SqlNode> arms = List.of(
                Objects.requireNonNull(expressions.condition("FILTER", call.operand(1), depth)),
                all.arguments().isEmpty()
                        ? expressions.value(SqlLiteral.createBoolean(true, position), depth)
                        : all.arguments().get(0),
                expressions.rewrite(SqlLiteral.createNull(position), depth));
        return Optional.of(new Aggregated(
                all.signature(),
                List.of(expressions.call(expressions.find("CASE", inner), Notation.CASE, inner, arms))));
    }

    private Aggregated unfiltered(AggregateFunction function, SqlCall call, int depth) {
        SqlLiteral quantifier = call.getFunctionQuantifier();
        boolean distinct = quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
        boolean star = call.operandCount() == 1 && call.operand(0) instanceof SqlIdentifier name && name.isStar();
        boolean separated = function == AggregateFunction.LISTAGG && call.operandCount() == 2;
        if ((call.operandCount() != 1 && !separated) || (star && (distinct || function != AggregateFunction.COUNT))) {
            throw QueryText.fault(call.getParserPosition(), function + " takes one value; write " + function + "(x)");
        }
        boolean extreme = function == AggregateFunction.MIN || function == AggregateFunction.MAX;
        String separator = function == AggregateFunction.LISTAGG ? separator(call) : "";
        return new Aggregated(
                new AggregateOperator.Signature(function, distinct && !extreme, separator),
                star ? List.of() : List.of(expressions.value(call.operand(0), depth)));
    }

    private static String separator(SqlCall call) {
        if (call.operandCount() == 1) {
            return ",";
        }
        if (call.operand(1) instanceof SqlCharStringLiteral literal) {
            return literal.getValueAs(String.class);
        }
        throw QueryText.fault(
                call.operand(1).getParserPosition(), "the separator of LISTAGG must be a string in quotes");
    }

    static String nameOf(SqlCall call) {
        return call.getOperator().getName().toUpperCase(Locale.ROOT);
    }
}
