package dev.millrace.sql.calcite;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.sql.expr.Types;
import dev.millrace.sql.function.Aggregates;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/** One of the engine's aggregates, at one place in the text. {@code COUNT(*)} is a call without operands. */
final class AggregateOperator extends SqlAggFunction {
    private final Aggregation.Function function;
    private final boolean distinct;
    private final SqlParserPos position;

    AggregateOperator(Aggregation.Function function, boolean distinct, SqlParserPos position) {
        super(
                function.name() + (distinct ? " DISTINCT" : ""),
                null,
                SqlKind.OTHER_FUNCTION,
                binding -> resultType(function, binding.collectOperandTypes(), binding.getTypeFactory()),
                null,
                null,
                SqlFunctionCategory.SYSTEM,
                false,
                false,
                Optionality.FORBIDDEN);
        this.function = function;
        this.distinct = distinct;
        this.position = position;
    }

    Aggregation.Function function() {
        return function;
    }

    boolean distinct() {
        return distinct;
    }

    SqlParserPos position() {
        return position;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        SqlValidatorScope operandScope = scope.getOperandScope(call);
        List<RelDataType> operands = call.getOperandList().stream()
                .map(operand -> validator.deriveType(operandScope, operand))
                .toList();
        return QueryText.at(position, () -> resultType(function, operands, validator.getTypeFactory()));
    }

    private static RelDataType resultType(
            Aggregation.Function function, List<RelDataType> operands, RelDataTypeFactory types) {
        DataType result = operands.isEmpty()
                ? Types.BIGINT
                : Aggregates.resultType(function, RelTypes.fromCalcite(operands.get(0)));
        return RelTypes.toCalcite(result, types);
    }
}
