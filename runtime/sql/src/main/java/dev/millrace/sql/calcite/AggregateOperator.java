package dev.millrace.sql.calcite;

import dev.millrace.engine.data.DataType;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.expr.Types;
import dev.millrace.sql.function.AggregateFunction;
import dev.millrace.sql.query.Measure;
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
    private final Signature signature;
    private final SqlParserPos position;

    /** An aggregate without its argument. */
    record Signature(AggregateFunction function, boolean distinct, String separator) {

        Measure of(List<Term> arguments) {
            return new Measure(function, arguments.isEmpty() ? null : arguments.get(0), distinct, separator);
        }

        DataType resultType(List<DataType> arguments) {
            return arguments.isEmpty() ? Types.BIGINT : function.resultType(arguments.get(0));
        }

        /** Calcite compares names without regard to case, hence the hash. */
        String name() {
            return function
                    + (distinct ? " DISTINCT" : "")
                    + (separator.isEmpty() ? "" : " " + Term.digest(separator, List.of()));
        }
    }

    AggregateOperator(Signature signature, SqlParserPos position) {
        super(
                signature.name(),
                null,
                SqlKind.OTHER_FUNCTION,
                binding -> resultType(signature, binding.collectOperandTypes(), binding.getTypeFactory()),
                null,
                null,
                SqlFunctionCategory.SYSTEM,
                false,
                false,
                Optionality.FORBIDDEN);
        this.signature = signature;
        this.position = position;
    }

    Signature signature() {
        return signature;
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
        return QueryText.at(position, () -> resultType(signature, operands, validator.getTypeFactory()));
    }

    private static RelDataType resultType(Signature signature, List<RelDataType> operands, RelDataTypeFactory types) {
        return RelTypes.toCalcite(
                signature.resultType(
                        operands.stream().map(RelTypes::fromCalcite).toList()),
                types);
    }
}
