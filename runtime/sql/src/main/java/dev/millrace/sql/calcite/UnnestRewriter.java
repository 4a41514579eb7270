package dev.millrace.sql.calcite;

import dev.millrace.sql.expr.Term;
import dev.millrace.sql.query.Relation;
import dev.millrace.sql.query.Unnests;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnnestOperator;

/** UNNEST, on its way into Calcite and out of it. Calcite is shown a CROSS JOIN, whether the join is one or not. */
final class UnnestRewriter {
    private final QueryText text;
    private final ExpressionRewriter expressions;

    UnnestRewriter(QueryText text, ExpressionRewriter expressions) {
        this.text = text;
        this.expressions = expressions;
    }

    /** The UNNEST that is the right side of a join, if it is one. */
    static Optional<SqlCall> in(SqlJoin join) {
        SqlNode right = join.getRight();
        SqlNode table = right.getKind() == SqlKind.AS ? ((SqlCall) right).operand(0) : right;
        SqlNode unnest = table.getKind() == SqlKind.LATERAL ? ((SqlCall) table).operand(0) : table;
        return unnest.getKind() == SqlKind.UNNEST ? Optional.of((SqlCall) unnest) : Optional.empty();
    }

    SqlNode rewrite(SqlJoin join, SqlCall call, int depth) {
        JoinType type = join.getJoinType();
        boolean unconditional = type == JoinType.CROSS
                || type == JoinType.COMMA
                || ((type == JoinType.INNER || type == JoinType.LEFT)
                        && join.getCondition() instanceof SqlLiteral on
                        && Boolean.TRUE.equals(on.getValue()));
        if (!unconditional) {
            throw QueryText.fault(
                    text.opening(join.getJoinTypeNode(), type == JoinType.INNER ? "JOIN" : type.name()),
                    "UNNEST is joined by CROSS JOIN, or by LEFT JOIN ... ON TRUE; put other conditions in WHERE");
        }
        if (((SqlUnnestOperator) call.getOperator()).withOrdinality) {
            throw text.unsupported("WITH ORDINALITY", call);
        }
        if (call.operandCount() != 1
                || !(call.operand(0) instanceof SqlCall array)
                || !array.getOperator().getName().equalsIgnoreCase(ScalarOperator.SPLIT)) {
            throw text.unsupported("UNNEST of anything but one SPLIT(s, delimiter)", call);
        }
        return call.getOperator()
                .createCall(call.getParserPosition(), expressions.split(array, type == JoinType.LEFT, depth));
    }

    /** The Uncollect that the right side of a join renames, if it does. */
    static Optional<Uncollect> in(BiRel join) {
        RelNode rel = join.getRight();
        while (rel instanceof Project) {
            rel = rel.getInput(0);
        }
        return rel instanceof Uncollect uncollect ? Optional.of(uncollect) : Optional.empty();
    }

    /** The operands refer to the columns of the rows on the left. */
    static Relation translate(BiRel join, Uncollect uncollect, Relation rows) {
        RexCall split = (RexCall) ((Project) uncollect.getInput()).getProjects().get(0);
        ScalarOperator operator = (ScalarOperator) split.getOperator();
        List<Term> operands = new Expressions(rows.columns()).terms(split.getOperands());
        return QueryText.at(
                operator.position(),
                () -> Unnests.split(
                        rows,
                        operands,
                        operator.isOuterSplit(),
                        join.getRight().getRowType().getFieldNames().get(0)));
    }
}
