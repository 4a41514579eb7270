package dev.millrace.sql.calcite;

import dev.millrace.sql.query.Ordering;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** An item of an ORDER BY. Unless it says otherwise, NULL is below all values. */
record SortItem(SqlNode value, Ordering.Direction direction) {

    static SortItem of(SqlNode item) {
        boolean placesNulls = item.getKind() == SqlKind.NULLS_FIRST || item.getKind() == SqlKind.NULLS_LAST;
        SqlNode directed = placesNulls ? ((SqlCall) item).operand(0) : item;
        boolean descending = directed.getKind() == SqlKind.DESCENDING;
        return new SortItem(
                descending ? ((SqlCall) directed).operand(0) : directed,
                new Ordering.Direction(descending, placesNulls ? item.getKind() == SqlKind.NULLS_FIRST : !descending));
    }

    /** The same order of another value, with all spelled out. */
    SqlNode rewritten(UnaryOperator<SqlNode> rewrite) {
        SqlParserPos position = value.getParserPosition();
        SqlNode directed = direction.descending()
                ? SqlStdOperatorTable.DESC.createCall(position, rewrite.apply(value))
                : rewrite.apply(value);
        return (direction.nullsFirst() ? SqlStdOperatorTable.NULLS_FIRST : SqlStdOperatorTable.NULLS_LAST)
                .createCall(position, directed);
    }
}
