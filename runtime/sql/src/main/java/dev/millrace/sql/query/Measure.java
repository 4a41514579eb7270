package dev.millrace.sql.query;

import dev.millrace.engine.data.DataType;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.expr.Types;
import dev.millrace.sql.function.AggregateFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate as the query calls it.
 *
 * @param argument null for {@code COUNT(*)}
 * @param separator for LISTAGG, and otherwise empty
 */
public record Measure(AggregateFunction function, @Nullable Term argument, boolean distinct, String separator) {

    Measure over(UnaryOperator<Term> change) {
        return new Measure(function, argument == null ? null : change.apply(argument), distinct, separator);
    }

    String text() {
        return function + (distinct ? "(DISTINCT " : "(") + (argument == null ? "*" : argument.text()) + ")";
    }

    DataType type() {
        return argument == null ? Types.BIGINT : function.resultType(argument.type());
    }
}
