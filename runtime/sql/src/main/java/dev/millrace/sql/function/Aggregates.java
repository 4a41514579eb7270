package dev.millrace.sql.function;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.DataType.Kind;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Types;
import java.util.Arrays;
import java.util.Optional;

/** The types of the aggregate functions. The engine computes them. */
public final class Aggregates {
    private Aggregates() {}

    /** @param name in upper case */
    public static Optional<Aggregation.Function> find(String name) {
        return Arrays.stream(Aggregation.Function.values())
                .filter(function -> function.name().equals(name))
                .findFirst();
    }

    public static DataType resultType(Aggregation.Function function, DataType argument) {
        return switch (function) {
            case COUNT -> Types.BIGINT;
            case MIN, MAX -> argument;
            case SUM -> total(function, argument, argument.scale());
            case AVG -> total(function, argument, Math.max(argument.scale(), ResultTypes.MIN_ADJUSTED_SCALE));
        };
    }

    private static DataType total(Aggregation.Function function, DataType argument, int scale) {
        if (!Types.isNumeric(argument)) {
            throw new QueryException(function + " takes a number, not " + argument + "; use a CAST");
        }
        return argument.kind() == Kind.DECIMAL ? DataType.decimal(DataType.MAX_PRECISION, scale) : argument;
    }
}
