package dev.millrace.sql.calcite;

import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.query.Windows;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnnestOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Readies a parsed query for validation: refuses the clauses that the engine cannot run, and rewrites the expressions. */
final class QueryRewriter {
    private static final String JOIN_ADVICE =
            "; the only joins are CROSS JOIN UNNEST(SPLIT(s, delimiter)), and LEFT JOIN UNNEST(...) ON TRUE";

    private final QueryText text;
    private final ExpressionRewriter expressions;
    private final TumbleRewriter tumbles;
    private final Set<String> names = new HashSet<>();
    private SqlParserPos lastGroupBy = SqlParserPos.ZERO;

    QueryRewriter(QueryText text, ZoneId zone) {
        this.text = text;
        this.expressions = new ExpressionRewriter(text, zone);
        this.tumbles = new TumbleRewriter(text, zone);
    }

    /** The tables that the query reads and the names that it gives, of which a misspelt name may be one. */
    Set<String> names() {
        return names;
    }

    /** The outermost GROUP BY, which places a fault in a grouping that calls no aggregate. */
    SqlParserPos lastGroupBy() {
        return lastGroupBy;
    }

    SqlNode query(SqlNode node, int depth) {
        QueryText.checkNesting(node, depth);
        if (node instanceof SqlSelect select) {
            return select(select, depth + 1);
        }
        if (node instanceof SqlWith with) {
            return with(with, depth);
        }
        if (node instanceof SqlOrderBy order) {
            throw sorting(order);
        }
        if (node instanceof SqlCall call) {
            throw text.unsupported(call.getOperator().getName(), call);
        }
        throw QueryText.fault(node.getParserPosition(), "expected a SELECT");
    }

    private QueryException sorting(SqlOrderBy order) {
        if (!order.orderList.isEmpty()) {
            return QueryText.fault(text.opening(order.orderList, "ORDER"), "ORDER BY is not supported");
        }
        return order.fetch == null
                ? QueryText.fault(text.opening(order, "OFFSET"), "OFFSET is not supported")
                : QueryText.fault(text.opening(order.fetch, "LIMIT", "FETCH"), "LIMIT or FETCH is not supported");
    }

    /** Each item may read the one before, so each counts as a level. */
    private SqlNode with(SqlWith with, int depth) {
        int level = depth;
        for (SqlNode node : with.withList) {
            SqlWithItem item = (SqlWithItem) node;
            refuseIf(item.recursive.booleanValue(), "WITH RECURSIVE", with);
            names.add(item.name.getSimple());
            item.query = query(item.query, ++level);
        }
        with.body = query(with.body, level);
        return with;
    }

    private SqlNode select(SqlSelect select, int depth) {
        SqlNode from = select.getFrom();
        if (from == null) {
            throw text.unsupported("SELECT without FROM", select);
        }
        refuseIf(select.isDistinct(), "DISTINCT", select);
        refuseIf(select.isKeywordPresent(SqlSelectKeyword.STREAM), "STREAM", select);
        refuseIf(select.getQualify() != null, "QUALIFY", select);
        refuseIf(select.hasOrderBy(), "ORDER BY", select);
        select.setHints(new SqlNodeList(SqlParserPos.ZERO));
        select.setFrom(from(from, depth));
        SqlNodeList items = select.getSelectList();
        select.setSelectList(new SqlNodeList(
                items.stream().map(item -> selectItem(item, depth)).toList(), items.getParserPosition()));
        refuseIf(!select.getWindowList().isEmpty(), "WINDOW", select);
        select.setWhere(expressions.condition("WHERE", select.getWhere(), depth));
        SqlNodeList group = select.getGroup();
        if (group != null) {
            lastGroupBy = group.getParserPosition();
            select.setGroupBy(new SqlNodeList(
                    group.stream()
                            .flatMap(QueryRewriter::groupKeys)
                            .map(key -> expressions.value(key, depth))
                            .toList(),
                    lastGroupBy));
        }
        select.setHaving(expressions.condition("HAVING", select.getHaving(), depth));
        return select;
    }

    private SqlNode selectItem(SqlNode item, int depth) {
        return aliased(item, value -> expressions.value(value, depth));
    }

    /** {@code GROUP BY (a, b)} has two keys, and {@code GROUP BY ()} none. */
    private static Stream<SqlNode> groupKeys(SqlNode key) {
        if (key instanceof SqlNodeList list) {
            return list.stream();
        }
        return key.getKind() == SqlKind.ROW ? ((SqlCall) key).getOperandList().stream() : Stream.of(key);
    }

    private SqlNode from(SqlNode node, int depth) {
        QueryText.checkNesting(node, depth);
        if (node instanceof SqlIdentifier table) {
            names.addAll(table.names);
            return table;
        }
        return switch (node.getKind()) {
            case AS -> aliased(node, item -> from(item, depth));
            case JOIN -> join((SqlJoin) node, depth);
            case COLLECTION_TABLE -> {
                Windows.COLUMNS.forEach(column -> names.add(column.name()));
                yield tumbles.rewrite(((SqlCall) node).operand(0), input -> from(input, depth + 1));
            }
            case UNNEST -> throw text.unsupported("UNNEST without a table before it", node, JOIN_ADVICE);
            case SNAPSHOT -> throw text.unsupported("FOR SYSTEM_TIME AS OF", node);
            case TABLE_REF -> from(((SqlCall) node).operand(0), depth);
            default -> query(node, depth);
        };
    }

    private SqlNode join(SqlJoin join, int depth) {
        JoinType type = join.getJoinType();
        SqlNode right = join.getRight();
        SqlNode table = right.getKind() == SqlKind.AS ? ((SqlCall) right).operand(0) : right;
        SqlNode unnest = table.getKind() == SqlKind.LATERAL ? ((SqlCall) table).operand(0) : table;
        boolean unconditional = type == JoinType.CROSS
                || type == JoinType.COMMA
                || ((type == JoinType.INNER || type == JoinType.LEFT)
                        && join.getCondition() instanceof SqlLiteral on
                        && Boolean.TRUE.equals(on.getValue()));
        if (!unconditional || unnest.getKind() != SqlKind.UNNEST) {
            String name = switch (type) {
                case INNER -> "JOIN";
                case COMMA -> "a JOIN, written as a comma,";
                default -> type + " JOIN";
            };
            throw QueryText.fault(
                    text.opening(join.getJoinTypeNode(), name.split(" ", -1)[0]),
                    name + " is not supported" + JOIN_ADVICE);
        }
        SqlParserPos position = join.getParserPosition();
        return new SqlJoin(
                position,
                from(join.getLeft(), depth + 1),
                SqlLiteral.createBoolean(false, position),
                JoinType.CROSS.symbol(position),
                aliased(right, item -> unnest((SqlCall) unnest, type == JoinType.LEFT, depth)),
                JoinConditionType.NONE.symbol(position),
                null);
    }

    private SqlNode unnest(SqlCall call, boolean outer, int depth) {
        refuseIf(((SqlUnnestOperator) call.getOperator()).withOrdinality, "WITH ORDINALITY", call);
        if (call.operandCount() != 1
                || !(call.operand(0) instanceof SqlCall array)
                || !array.getOperator().getName().equalsIgnoreCase(ScalarOperator.SPLIT)) {
            throw text.unsupported("UNNEST of anything but one SPLIT(s, delimiter)", call);
        }
        return call.getOperator().createCall(call.getParserPosition(), expressions.split(array, outer, depth));
    }

    /** Rewrites a node, and keeps the names that AS may give it. */
    private SqlNode aliased(SqlNode node, UnaryOperator<SqlNode> rewrite) {
        if (node.getKind() != SqlKind.AS) {
            return rewrite.apply(node);
        }
        SqlCall as = (SqlCall) node;
        List<SqlNode> operands = new ArrayList<>(as.getOperandList());
        operands.subList(1, operands.size()).forEach(alias -> names.add(((SqlIdentifier) alias).getSimple()));
        operands.set(0, rewrite.apply(operands.get(0)));
        return as.getOperator().createCall(as.getParserPosition(), operands);
    }

    private void refuseIf(boolean present, String construct, SqlNode node) {
        if (present) {
            throw text.unsupported(construct, node);
        }
    }
}
