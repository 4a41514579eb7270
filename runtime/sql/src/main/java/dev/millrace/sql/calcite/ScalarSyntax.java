package dev.millrace.sql.calcite;

import dev.millrace.sql.function.Functions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlTrimFunction;

/** Rewrites the functions of strings, numbers and times that have a grammar of their own, as TRIM has. */
final class ScalarSyntax {
    private static final Pattern CLOCK =
            Pattern.compile("CURRENT_(DATE|TIME|TIMESTAMP)|LOCALTIME(STAMP)?", Pattern.CASE_INSENSITIVE);

    private final ExpressionRewriter expressions;
    private final QueryText text;

    ScalarSyntax(ExpressionRewriter expressions, QueryText text) {
        this.expressions = expressions;
        this.text = text;
    }

    /** Refuses what may be an operand, but cannot stand alone. */
    void checkValue(SqlNode node) {
        if (node instanceof SqlIntervalLiteral) {
            throw text.unsupported("INTERVAL as a value", node, "; add it to a TIMESTAMP, or subtract it from one");
        }
    }

    /** Empty if the name is a column's. */
    Optional<SqlNode> identifier(SqlIdentifier name) {
        if (name.isSimple()
                && !name.isComponentQuoted(0)
                && CLOCK.matcher(name.getSimple()).matches()) {
            throw text.unsupported(name.getSimple(), name);
        }
        return Optional.empty();
    }

    /** Empty if the call is written like any other. */
    Optional<SqlNode> call(SqlCall call, String name, int depth) {
        return switch (call.getKind()) {
            case TRIM -> Optional.of(trim(call, depth));
            case INTERVAL ->
                throw text.unsupported("INTERVAL without quotes", call, "; write it as in INTERVAL '5' SECOND");
            case CAST, SAFE_CAST -> {
                if (call.operand(1) instanceof SqlIntervalQualifier) {
                    throw text.unsupported("INTERVAL as a type", call);
                }
                yield Optional.empty();
            }
            default -> {
                if (Functions.find(name).isPresent()
                        && call.getOperandList().stream().anyMatch(SqlIntervalQualifier.class::isInstance)) {
                    throw text.unsupported(name + " to a unit of time", call);
                }
                yield Optional.empty();
            }
        };
    }

    private SqlNode trim(SqlCall call, int depth) {
        String name = switch (call.<SqlLiteral>operand(0).getValueAs(SqlTrimFunction.Flag.class)) {
            case BOTH -> "TRIM";
            case LEADING -> "LTRIM";
            case TRAILING -> "RTRIM";
        };
        return expressions.call(
                expressions.find(name, call),
                Notation.function(name),
                call,
                expressions.rewriteAll(List.of(call.operand(2), call.operand(1)), depth));
    }
}
