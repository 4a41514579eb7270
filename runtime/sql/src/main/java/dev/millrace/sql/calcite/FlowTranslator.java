package dev.millrace.sql.calcite;

import dev.millrace.sql.expr.Term;
import dev.millrace.sql.query.Flow;
import dev.millrace.sql.query.Grouping;
import dev.millrace.sql.query.Table;
import dev.millrace.sql.query.Windows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Turns relational algebra into a flow. The rewriters have let through only what gives the shapes that it knows. */
final class FlowTranslator {
    private final Map<String, Table> tables;
    private final SqlParserPos lastGroupBy;

    FlowTranslator(Map<String, Table> tables, SqlParserPos lastGroupBy) {
        this.tables = tables;
        this.lastGroupBy = lastGroupBy;
    }

    Flow translate(RelNode rel) {
        if (rel instanceof TableScan scan) {
            return Objects.requireNonNull(
                            tables.get(scan.getTable().getQualifiedName().get(0)))
                    .scan();
        }
        Flow rows = translate(rel.getInput(0));
        if (rel instanceof Project project) {
            // The query's own literals are calls. Calcite adds one of its kind only to pad what COUNT(*) alone reads.
            boolean padding = project.getProjects().stream().allMatch(RexLiteral.class::isInstance);
            return rows.project(padding ? List.of() : terms(project.getProjects(), rows));
        }
        if (rel instanceof Filter filter) {
            RexCall marker = (RexCall) filter.getCondition();
            Term condition = term(marker.getOperands().get(0), rows);
            return QueryText.at(
                    operatorOf(marker).position(),
                    () -> rows.filter(marker.getOperator().getName(), condition));
        }
        if (rel instanceof Aggregate aggregate) {
            return group(aggregate, rows);
        }
        if (rel instanceof BiRel join) {
            return unnest(join.getRight(), rows);
        }
        throw new IllegalStateException("Unexpected " + rel.getRelTypeName());
    }

    private Flow group(Aggregate aggregate, Flow rows) {
        List<Term> keys = aggregate.getGroupSet().asList().stream()
                .map(rows.columns()::get)
                .toList();
        List<Grouping.Measure> measures = new ArrayList<>();
        SqlParserPos position = lastGroupBy;
        for (AggregateCall call : aggregate.getAggCallList()) {
            AggregateOperator operator = (AggregateOperator) call.getAggregation();
            position = measures.isEmpty() || operator.distinct() ? operator.position() : position;
            Term argument = call.getArgList().isEmpty()
                    ? null
                    : rows.columns().get(call.getArgList().get(0));
            measures.add(new Grouping.Measure(operator.function(), argument, operator.distinct()));
        }
        return QueryText.at(position, () -> Grouping.group(rows, keys, measures));
    }

    /** The right side of the join renames an Uncollect of one SPLIT, whose operands refer to the left side's columns. */
    private static Flow unnest(RelNode right, Flow rows) {
        RelNode rel = right;
        while (!(rel instanceof Uncollect)) {
            rel = rel.getInput(0);
        }
        RexCall split = (RexCall) ((Project) rel.getInput(0)).getProjects().get(0);
        List<Term> operands = terms(split.getOperands(), rows);
        String name = right.getRowType().getFieldNames().get(0);
        return QueryText.at(
                operatorOf(split).position(),
                () -> rows.unnest(
                        operands.get(0), operands.get(1), operatorOf(split).isOuterSplit(), name));
    }

    private static List<Term> terms(List<RexNode> nodes, Flow rows) {
        return nodes.stream().map(node -> term(node, rows)).toList();
    }

    private static Term term(RexNode node, Flow rows) {
        if (node instanceof RexInputRef column) {
            return rows.columns().get(column.getIndex());
        }
        if (node instanceof RexFieldAccess correlated) {
            return rows.columns().get(correlated.getField().getIndex());
        }
        RexCall call = (RexCall) node;
        ScalarOperator operator = operatorOf(call);
        List<Term> operands = terms(call.getOperands(), rows);
        return QueryText.at(operator.position(), () -> {
            if (Windows.COLUMNS.contains(operator.function())) {
                Windows.requireEventTime(rows, operands.get(0));
            }
            return operator.apply(operands);
        });
    }

    private static ScalarOperator operatorOf(RexCall call) {
        return (ScalarOperator) call.getOperator();
    }
}
