package dev.millrace.sql.function;

import dev.millrace.engine.data.DataType;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Types;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** The aggregate functions of SQL, and their types. */
public enum AggregateFunction {
    COUNT,
    SUM,
    MIN,
    MAX,
    AVG,
    FIRST_VALUE,
    LAST_VALUE,
    LISTAGG,
    ARRAY_AGG,
    JSON_ARRAYAGG,
    JSON_OBJECTAGG,
    VAR_POP,
    VAR_SAMP,
    STDDEV_POP,
    STDDEV_SAMP;

    private static final Map<String, AggregateFunction> SYNONYMS = Map.of("VARIANCE", VAR_SAMP, "STDDEV", STDDEV_SAMP);

    /** @param name in upper case */
    public static Optional<AggregateFunction> find(String name) {
        return Arrays.stream(values())
                .filter(function -> function.name().equals(name))
                .findFirst()
                .or(() -> Optional.ofNullable(SYNONYMS.get(name)));
    }

    /** Whether it is computed from the count, the sum and the sum of squares, and not by the engine itself. */
    public boolean isSpread() {
        return compareTo(VAR_POP) >= 0;
    }

    /** Whether its argument is an array that {@link Collecting} has made of what the query gives it. */
    public boolean isCollecting() {
        return this == ARRAY_AGG || finisher().isPresent();
    }

    /** The function that makes the result of the collected array, unless that is the result. */
    public Optional<ScalarFunction> finisher() {
        return switch (this) {
            case JSON_ARRAYAGG -> Optional.of(Collecting.JSON_ARRAY);
            case JSON_OBJECTAGG -> Optional.of(Collecting.JSON_OBJECT);
            default -> Optional.empty();
        };
    }

    public DataType resultType(DataType argument) {
        return switch (this) {
            case COUNT -> Types.BIGINT;
            case MIN, MAX -> {
                Types.requireOrder(argument);
                yield argument;
            }
            case FIRST_VALUE, LAST_VALUE, ARRAY_AGG -> argument;
            case JSON_ARRAYAGG, JSON_OBJECTAGG -> Types.STRING;
            case LISTAGG -> {
                if (!argument.equals(Types.STRING)) {
                    throw new QueryException("LISTAGG takes a STRING, not " + argument + "; use a CAST");
                }
                yield argument;
            }
            case SUM -> total(argument, argument.scale());
            case AVG, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
                total(argument, Math.max(argument.scale(), ResultTypes.MIN_ADJUSTED_SCALE));
        };
    }

    private DataType total(DataType argument, int scale) {
        if (!Types.isNumeric(argument)) {
            throw new QueryException(this + " takes a number, not " + argument + "; use a CAST");
        }
        return argument.kind() == DataType.Kind.DECIMAL ? DataType.decimal(DataType.MAX_PRECISION, scale) : argument;
    }
}
