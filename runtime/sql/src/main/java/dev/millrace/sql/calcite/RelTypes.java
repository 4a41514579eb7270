package dev.millrace.sql.calcite;

import dev.millrace.engine.data.DataType;
import dev.millrace.sql.expr.TypeNames;
import dev.millrace.sql.function.Casts;
import java.util.Locale;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/** Maps the engine's types to Calcite's and back. */
final class RelTypes {
    private RelTypes() {}

    static RelDataTypeFactory newFactory() {
        return new SqlTypeFactoryImpl(new RelDataTypeSystemImpl() {
            @Override
            public int getMaxPrecision(SqlTypeName name) {
                return name == SqlTypeName.DECIMAL ? DataType.MAX_PRECISION : super.getMaxPrecision(name);
            }

            @Override
            public int getMaxScale(SqlTypeName name) {
                return name == SqlTypeName.DECIMAL ? DataType.MAX_PRECISION : super.getMaxScale(name);
            }
        });
    }

    static RelDataType toCalcite(DataType type, RelDataTypeFactory types) {
        RelDataType required = switch (type.kind()) {
            case DECIMAL -> types.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
            case INT -> types.createSqlType(SqlTypeName.INTEGER);
            case STRING -> types.createSqlType(SqlTypeName.VARCHAR);
            case BYTES -> types.createSqlType(SqlTypeName.VARBINARY);
            default -> types.createSqlType(SqlTypeName.valueOf(type.kind().name()));
        };
        return types.createTypeWithNullability(required, true);
    }

    static DataType fromCalcite(RelDataType type) {
        return type.getSqlTypeName() == SqlTypeName.DECIMAL
                ? DataType.decimal(type.getPrecision(), type.getScale())
                : TypeNames.of(type.getSqlTypeName().name(), -1, -1);
    }

    /** The type that a CAST names. */
    static Casts.Target declared(SqlDataTypeSpec spec) {
        SqlTypeNameSpec written = spec.getTypeNameSpec();
        String name = written.getTypeName().toString().toUpperCase(Locale.ROOT);
        int precision = written instanceof SqlBasicTypeNameSpec basic ? basic.getPrecision() : -1;
        int scale = written instanceof SqlBasicTypeNameSpec basic ? basic.getScale() : -1;
        return new Casts.Target(TypeNames.of(name, precision, scale), precision, name.equals("CHAR"));
    }
}
