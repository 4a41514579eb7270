package dev.millrace.engine.aggregate;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Aggregation.Call;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Fits an exact sum or average to its call's type, or fails as a bad row. */
final class ExactResults {
    private ExactResults() {}

    static void setInteger(Call call, long value, Row out, int field) {
        boolean fits = switch (call.result().kind()) {
            case TINYINT -> value == (byte) value;
            case SMALLINT -> value == (short) value;
            case INT -> value == (int) value;
            default -> true;
        };
        if (!fits) {
            throw overflow(call);
        }
        out.setLong(field, value);
    }

    /** An average of integers is truncated, and one of decimals is rounded half away from zero. */
    static void set(Call call, BigDecimal sum, long count, Row out, int field) {
        DataType type = call.result();
        boolean decimal = type.kind() == DataType.Kind.DECIMAL;
        RoundingMode rounding = decimal ? RoundingMode.HALF_UP : RoundingMode.DOWN;
        BigDecimal value = call.function() == Aggregation.Function.AVG
                ? sum.divide(BigDecimal.valueOf(count), type.scale(), rounding)
                : sum.setScale(type.scale(), rounding);
        if (decimal
                ? value.precision() > type.precision()
                : value.unscaledValue().bitLength() >= Long.SIZE) {
            throw overflow(call);
        }
        if (type.storage() == DataType.Storage.BIG_DECIMAL) {
            out.setBigDecimal(field, value);
        } else {
            setInteger(call, value.unscaledValue().longValue(), out, field);
        }
    }

    private static BadRowException overflow(Call call) {
        return new BadRowException(call.name() + " overflows " + call.result() + "; CAST its argument to a wider type");
    }
}
