package dev.millrace.sql.calcite;

import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Suggestions;
import dev.millrace.sql.function.ScalarFunction;
import dev.millrace.sql.query.Windows;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Rewrites {@code TABLE(TUMBLE(TABLE t, ...))} as {@code (SELECT *, window_start, window_end, window_time FROM t)}. */
final class TumbleRewriter {
    private static final List<String> PARAMETERS = List.of("DATA", "TIMECOL", "SIZE", "OFFSET");
    private static final String USAGE =
            "write TABLE(TUMBLE(TABLE source, DESCRIPTOR(column), INTERVAL '1' MINUTE [, offset]))";

    private final QueryText text;
    private final ZoneId zone;

    TumbleRewriter(QueryText text, ZoneId zone) {
        this.text = text;
        this.zone = zone;
    }

    /** @param from rewrites the table or the subquery that the windows are over */
    SqlNode rewrite(SqlCall call, UnaryOperator<SqlNode> from) {
        String name = call.getOperator().getName();
        if (!name.equalsIgnoreCase("TUMBLE")) {
            throw text.unsupported(
                    name, call, Suggestions.didYouMean(name, List.of("TUMBLE"), "; the only table function is TUMBLE"));
        }
        Map<String, SqlNode> arguments = byName(call);
        SqlNode data = arguments.get("DATA");
        SqlNode size = arguments.get("SIZE");
        if (data == null
                || size == null
                || !data.isA(SqlKind.QUERY)
                || !(arguments.get("TIMECOL") instanceof SqlCall descriptor)
                || !descriptor.getOperator().getName().equalsIgnoreCase("DESCRIPTOR")
                || descriptor.operandCount() != 1
                || !(descriptor.operand(0) instanceof SqlIdentifier time)) {
            throw misuse(call);
        }
        long sizeMillis = millis(size);
        if (sizeMillis <= 0) {
            throw QueryText.fault(size.getParserPosition(), "the size of a TUMBLE window must be more than zero");
        }
        SqlNode offset = arguments.get("OFFSET");
        long offsetMillis = offset == null ? 0 : Math.floorMod(millis(offset), sizeMillis);
        SqlNode input = from.apply(data.getKind() == SqlKind.EXPLICIT_TABLE ? ((SqlCall) data).operand(0) : data);
        return new SqlSelect(
                call.getParserPosition(),
                null,
                columns(time, sizeMillis, offsetMillis),
                input,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    private SqlNodeList columns(SqlIdentifier time, long size, long offset) {
        SqlParserPos position = time.getParserPosition();
        SqlNodeList columns = SqlNodeList.of(SqlIdentifier.star(position));
        for (ScalarFunction column : Windows.COLUMNS) {
            List<SqlNode> operands =
                    List.of(time.clone(position), interval(size, position), interval(offset, position));
            SqlNode value =
                    new ScalarOperator(column, ignored -> column.name(), position, zone).createCall(position, operands);
            columns.add(SqlStdOperatorTable.AS.createCall(position, value, new SqlIdentifier(column.name(), position)));
        }
        return columns;
    }

    private static Map<String, SqlNode> byName(SqlCall call) {
        if (call.operandCount() > PARAMETERS.size()) {
            throw misuse(call);
        }
        Map<String, SqlNode> arguments = new HashMap<>();
        for (SqlNode operand : call.getOperandList()) {
            String parameter = PARAMETERS.get(arguments.size());
            SqlNode value = operand;
            if (operand instanceof SqlCall named && named.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
                parameter = named.operand(1).toString().toUpperCase(Locale.ROOT);
                value = named.operand(0);
            }
            if (!PARAMETERS.contains(parameter) || arguments.put(parameter, value) != null) {
                throw misuse(operand);
            }
        }
        return arguments;
    }

    private static long millis(SqlNode node) {
        if (node instanceof SqlCall negated && negated.getKind() == SqlKind.MINUS_PREFIX) {
            return -millis(negated.operand(0));
        }
        if (node instanceof SqlIntervalLiteral interval) {
            return Literals.millis(interval);
        }
        throw misuse(node);
    }

    private SqlNode interval(long millis, SqlParserPos position) {
        return ScalarOperator.constant(Literals.interval(millis, millis + " ms"), position, zone);
    }

    private static QueryException misuse(SqlNode node) {
        return QueryText.fault(node.getParserPosition(), "TUMBLE cannot take these arguments; " + USAGE);
    }
}
