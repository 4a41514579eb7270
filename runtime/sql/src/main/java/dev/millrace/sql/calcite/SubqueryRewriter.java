package dev.millrace.sql.calcite;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Rewrites {@code IN (query)} and {@code EXISTS (query)}. They keep Calcite's operators, which give them their scopes. */
final class SubqueryRewriter {
    private final ExpressionRewriter expressions;
    private final QueryRewriter queries;

    SubqueryRewriter(ExpressionRewriter expressions, QueryRewriter queries) {
        this.expressions = expressions;
        this.queries = queries;
    }

    /** Empty if the call is neither. */
    Optional<SqlNode> call(SqlCall call, int depth) {
        SqlParserPos position = call.getParserPosition();
        if (call.getKind() == SqlKind.EXISTS) {
            return Optional.of(SqlStdOperatorTable.EXISTS.createCall(position, queries.query(call.operand(0), depth)));
        }
        if ((call.getKind() != SqlKind.IN && call.getKind() != SqlKind.NOT_IN)
                || !call.operand(1).isA(SqlKind.QUERY)) {
            return Optional.empty();
        }
        SqlNode values = call.operand(0) instanceof SqlCall row && row.getKind() == SqlKind.ROW
                ? SqlStdOperatorTable.ROW.createCall(position, expressions.rewriteAll(row.getOperandList(), depth))
                : expressions.value(call.operand(0), depth);
        SqlNode in = SqlStdOperatorTable.IN.createCall(position, values, queries.query(call.operand(1), depth));
        return Optional.of(
                call.getKind() == SqlKind.IN
                        ? in
                        : expressions.call(expressions.find("NOT", call), Notation.function("NOT"), call, List.of(in)));
    }
}
