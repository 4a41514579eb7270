package dev.millrace.sql.user;

import dev.millrace.engine.data.DataType;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.ExternalFunction;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/**
 * One way to call a user's function.
 *
 * @param variadic whether the last parameter stands for any number of them
 */
record Signature(List<Parameter> parameters, boolean variadic, DataType result, ExternalFunction function) {
    /** Java too prefers any method of a fixed length. */
    private static final long COST_OF_VARIADIC = 1_000_000;

    Parameter parameter(int index) {
        return parameters.get(Math.min(index, parameters.size() - 1));
    }

    /** How far the operands are from what it takes; empty if it cannot take them. */
    OptionalLong cost(List<Expr> operands) {
        if (variadic ? operands.size() < parameters.size() - 1 : operands.size() != parameters.size()) {
            return OptionalLong.empty();
        }
        long total = variadic ? COST_OF_VARIADIC : 0;
        for (int i = 0; i < operands.size(); i++) {
            int cost = parameter(i).cost(operands.get(i));
            if (cost == Parameter.UNSUITABLE) {
                return OptionalLong.empty();
            }
            total += cost;
        }
        return OptionalLong.of(total);
    }

    String usage(String name) {
        return parameters.stream()
                .map(Parameter::toString)
                .collect(Collectors.joining(", ", name + "(", variadic ? "...)" : ")"));
    }
}
