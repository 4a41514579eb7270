package dev.millrace.sql.expr;

import dev.millrace.engine.data.DataType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A computed value. Calls share their operands, so the hash is worked out once. */
public final class Call implements Expr {
    private final Evaluation evaluation;
    private final List<Expr> operands;
    private final DataType type;
    private final String label;
    private final int hash;

    /** The last call found equal. Without it, comparing would visit a shared operand once for each path to it. */
    private @Nullable Call twin;

    private Call(Evaluation evaluation, List<Expr> operands, DataType type, String label) {
        this.evaluation = evaluation;
        this.operands = List.copyOf(operands);
        this.type = type;
        this.label = label;
        this.hash = Objects.hash(evaluation, operands, type);
    }

    public static Call of(DataType type, Evaluation evaluation, List<Expr> operands) {
        return new Call(evaluation, operands, type, "");
    }

    public static Call operator(DataType type, String java, Expr... operands) {
        return of(type, new Evaluation.Operator(java), List.of(operands));
    }

    public static Call method(DataType type, Class<?> owner, String name, List<Expr> operands, Object... settings) {
        return of(type, new Evaluation.Method(owner, name, List.of(settings)), operands);
    }

    /** Gives the label to those calls of the expression that have none yet. */
    static Expr labelled(Expr expr, String label) {
        if (expr instanceof Call call && call.label.isEmpty()) {
            List<Expr> operands = call.operands.stream()
                    .map(operand -> labelled(operand, label))
                    .toList();
            return new Call(call.evaluation, operands, call.type, label);
        }
        return expr;
    }

    public Evaluation evaluation() {
        return evaluation;
    }

    public List<Expr> operands() {
        return operands;
    }

    @Override
    public DataType type() {
        return type;
    }

    /** The SQL that this call is a part of, for the message when it fails. It has no bearing on equality. */
    public String label() {
        return label;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Call call)) {
            return false;
        }
        boolean equal = this == call
                || twin == call
                || (hash == call.hash
                        && evaluation.equals(call.evaluation)
                        && type.equals(call.type)
                        && operands.equals(call.operands));
        if (equal) {
            twin = call;
        }
        return equal;
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
