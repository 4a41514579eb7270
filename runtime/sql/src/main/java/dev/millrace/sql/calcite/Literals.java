package dev.millrace.sql.calcite;

import dev.millrace.engine.data.DataType;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.TypeNames;
import dev.millrace.sql.expr.Types;
import dev.millrace.sql.function.Casts;
import dev.millrace.sql.function.ScalarFunction;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil;

/** Reads each literal as a function without operands, whose name is its type and value. */
final class Literals {
    /** Flink needs {@code DAY(3)} for a hundred days; there is no harm in doing without. */
    private static final int INTERVAL_DIGITS = 9;

    private Literals() {}

    static ScalarFunction of(SqlLiteral literal) {
        if (literal instanceof SqlNumericLiteral number) {
            return constant(
                    QueryText.at(literal.getParserPosition(), () -> number(number)),
                    number.getValueAs(BigDecimal.class).toString());
        }
        if (literal instanceof SqlIntervalLiteral interval) {
            SqlIntervalLiteral.IntervalValue value = interval.getValueAs(SqlIntervalLiteral.IntervalValue.class);
            String units = value.getIntervalQualifier().timeUnitRange.name().replace('_', ' ');
            return interval(
                    millis(interval),
                    "INTERVAL " + (value.getSign() < 0 ? "-'" : "'") + value.getIntervalLiteral() + "' " + units);
        }
        if (literal instanceof SqlUnknownLiteral tagged) {
            return temporal(tagged);
        }
        return switch (literal.getTypeName()) {
            case NULL -> function("NULL", "NULL", arguments -> new Expr.Null());
            case BOOLEAN ->
                constant(
                        new Expr.Literal(literal.getValue(), Types.BOOLEAN),
                        Objects.toString(literal.getValue(), "UNKNOWN"));
            case CHAR -> {
                String text = literal.getValueAs(String.class);
                yield constant(Expr.Literal.of(text), "'" + text.replace("'", "''") + "'");
            }
            case BINARY -> {
                String hex = HexFormat.of().formatHex(literal.getValueAs(byte[].class));
                yield constant(new Expr.Literal(hex, Types.BYTES), "x'" + hex + "'");
            }
            default -> throw QueryText.fault(literal.getParserPosition(), literal + " is not supported here");
        };
    }

    static ScalarFunction interval(long millis, String text) {
        return function("INTERVAL " + millis, text, arguments -> new Expr.Interval(millis));
    }

    static long millis(SqlIntervalLiteral literal) {
        SqlIntervalLiteral.IntervalValue value = literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
        SqlIntervalQualifier written = value.getIntervalQualifier();
        SqlParserPos position = literal.getParserPosition();
        TimeUnit unit = written.getStartUnit();
        if (written.isYearMonth()) {
            throw QueryText.fault(
                    position,
                    "INTERVAL " + unit + " is not supported, as its length varies; use DAY, HOUR, MINUTE or SECOND");
        }
        SqlIntervalQualifier qualifier = new SqlIntervalQualifier(
                unit, INTERVAL_DIGITS, written.getEndUnit(), RelDataType.PRECISION_NOT_SPECIFIED, position);
        // Fails, with the position, on text that is no interval; the conversion below would hide that in a plain
        // exception.
        qualifier.evaluateIntervalLiteral(value.getIntervalLiteral(), position, RelDataTypeSystem.DEFAULT);
        return value.getSign() * SqlParserUtil.intervalToMillis(value.getIntervalLiteral(), qualifier);
    }

    private static Expr.Literal number(SqlNumericLiteral literal) {
        BigDecimal value = literal.getValueAs(BigDecimal.class);
        if (!literal.isExact()) {
            if (Double.isInfinite(value.doubleValue())) {
                throw new QueryException("this number is too large for a DOUBLE");
            }
            return new Expr.Literal(value.doubleValue(), Types.DOUBLE);
        }
        int scale = Math.max(value.scale(), 0);
        if (scale == 0 && value.toBigInteger().bitLength() < Long.SIZE) {
            return Expr.Literal.of(value.longValue());
        }
        int precision = Math.max(value.precision() - value.scale(), scale == DataType.MAX_PRECISION ? 0 : 1) + scale;
        if (precision > DataType.MAX_PRECISION) {
            throw new QueryException("this number has more than " + DataType.MAX_PRECISION
                    + " digits; shorten it, or add E0 for a DOUBLE");
        }
        return new Expr.Literal(value.setScale(scale), DataType.decimal(precision, scale));
    }

    private static ScalarFunction temporal(SqlUnknownLiteral literal) {
        DataType type =
                QueryText.at(literal.getParserPosition(), () -> TypeNames.of(literal.tag.replace(' ', '_'), -1, -1));
        String text = type + " '" + literal.getValue() + "'";
        if (!Types.isTemporal(type)) {
            throw QueryText.fault(literal.getParserPosition(), text + " is not supported; use a CAST");
        }
        return function(text, text, arguments -> Casts.temporalLiteral(literal.getValue(), type, arguments));
    }

    private static ScalarFunction constant(Expr.Literal literal, String text) {
        // The digits that Double.toString picks differ between releases of Java.
        Object value = literal.value() instanceof Double number ? Double.toHexString(number) : literal.value();
        return function(literal.type() + (value == null ? "" : " " + value), text, arguments -> literal);
    }

    private static ScalarFunction function(String canonical, String text, ScalarFunction.Binder binder) {
        return new ScalarFunction(List.of(canonical), text, "", binder);
    }
}
