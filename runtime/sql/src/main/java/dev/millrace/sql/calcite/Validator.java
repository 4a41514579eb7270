package dev.millrace.sql.calcite;

import dev.millrace.sql.expr.Types;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql.validate.implicit.TypeCoercion;
import org.apache.calcite.sql.validate.implicit.TypeCoercions;

/** Calcite's validator, for a query whose operators are all ours. */
final class Validator extends SqlValidatorImpl {

    private final IdentityHashMap<SqlSelect, Boolean> aggregating = new IdentityHashMap<>();

    Validator(CalciteCatalogReader catalog, RelDataTypeFactory types) {
        super(
                SqlOperatorTables.of(
                        SqlStdOperatorTable.UNION,
                        SqlStdOperatorTable.UNION_ALL,
                        SqlStdOperatorTable.COALESCE,
                        SqlStdOperatorTable.AS,
                        SqlStdOperatorTable.CAST,
                        SqlStdOperatorTable.EXISTS,
                        SqlStdOperatorTable.ROW,
                        SqlStdOperatorTable.DESC,
                        SqlStdOperatorTable.NULLS_FIRST,
                        SqlStdOperatorTable.NULLS_LAST),
                catalog,
                types,
                SqlValidator.Config.DEFAULT
                        .withConformance(QueryText.DIALECT)
                        .withTypeCoercionEnabled(false)
                        .withIdentifierExpansion(true));
    }

    /** Calcite asks for each column, and would search all columns each time. */
    @Override
    public boolean isAggregate(SqlSelect select) {
        return aggregating.computeIfAbsent(select, super::isAggregate);
    }

    /** Coercion is off, but a join's USING asks for the common type of its columns all the same. */
    @Override
    public TypeCoercion getTypeCoercion() {
        return TypeCoercions.createTypeCoercion(getTypeFactory(), this);
    }

    /**
     * Validating qualifies names in place. Left to Calcite, that happens while it is resolving one, and so turns
     * {@code address.lines} into {@code t.address.address.lines}.
     */
    @Override
    protected void validateUnnest(SqlCall call, SqlValidatorScope scope, RelDataType targetRowType) {
        Objects.requireNonNull(getNamespace(call)).getRowType();
        super.validateUnnest(call, scope, targetRowType);
    }

    /** Calcite would insist on an OVER of its own kind. */
    @Override
    protected void validateQualifyClause(SqlSelect select) {
        SqlNode written = select.getQualify();
        if (written != null) {
            SqlValidatorScope scope = getSelectScope(select);
            SqlNode condition = expand(written.accept(new Aliases(select.getSelectList())), scope);
            select.setQualify(condition);
            condition.validate(this, scope);
            if (!RelTypes.fromCalcite(deriveType(scope, condition)).equals(Types.BOOLEAN)) {
                throw QueryText.fault(
                        written.getParserPosition(), "QUALIFY needs a BOOLEAN; compare it with something");
            }
        }
    }

    /** Replaces the names that a select list gives with what they stand for. */
    private static final class Aliases extends SqlShuttle {
        private final SqlNodeList items;

        Aliases(SqlNodeList items) {
            this.items = items;
        }

        @Override
        public SqlNode visit(SqlIdentifier name) {
            return items.stream()
                    .filter(item -> item.getKind() == SqlKind.AS
                            && name.isSimple()
                            && name.getSimple().equals(SqlValidatorUtil.alias(item)))
                    .map(SqlUtil::stripAs)
                    .findFirst()
                    .orElse(name);
        }
    }
}
