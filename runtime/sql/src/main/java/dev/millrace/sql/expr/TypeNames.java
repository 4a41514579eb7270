package dev.millrace.sql.expr;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.DataType.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the names of types, in a source's columns and in CAST. */
public final class TypeNames {
    private static final List<String> NAMES =
            Arrays.stream(Kind.values()).map(Kind::name).toList();
    private static final Pattern DECLARATION =
            Pattern.compile("(\\w+(?: PRECISION)?) ?(?:\\( ?(\\d{1,10}) ?(?:, ?(\\d{1,10}) ?)?\\))?");
    private static final int MAX_LENGTH = 100_000;
    private static final Pattern ZONE_SUFFIX = Pattern.compile(" (WITH LOCAL|WITHOUT) TIME ZONE$");
    private static final int DEFAULT_PRECISION = 10;

    private TypeNames() {}

    /** @throws QueryException if the text is not a supported type */
    public static DataType parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new QueryException("the type is longer than " + MAX_LENGTH + " characters; shorten it");
        }
        return TypeParser.parse(text);
    }

    static DataType scalar(String text) {
        String plain = text.strip().replaceAll("\\s+", " ").toUpperCase(Locale.ROOT);

        Matcher parts = DECLARATION.matcher(ZONE_SUFFIX.matcher(plain).replaceFirst(""));
        if (!parts.matches()) {
            throw unknown(text.strip());
        }
        return of(parts.group(1), parameter(parts.group(2)), parameter(parts.group(3)));
    }

    /** Precision and scale are negative where they are left out. */
    public static DataType of(String name, long precision, long scale) {
        Kind kind = kindOf(name);
        if (kind == Kind.DECIMAL) {
            return decimal(precision < 0 ? DEFAULT_PRECISION : precision, Math.max(scale, 0));
        }
        boolean sized = kind == Kind.TIME
                || kind == Kind.TIMESTAMP
                || name.startsWith("VAR")
                || name.equals("CHAR")
                || name.equals("BINARY");
        if (scale >= 0 || (precision >= 0 && !sized)) {
            throw new QueryException(name + " takes no " + (sized ? "scale" : "precision") + "; write " + kind);
        }
        if (kind == Kind.TIMESTAMP && precision >= 0 && precision < 3) {
            throw new QueryException(
                    name + "(" + precision + ") is not supported, as timestamps hold milliseconds; write TIMESTAMP(3)");
        }
        return DataType.of(kind);
    }

    private static Kind kindOf(String name) {
        return switch (name) {
            case "INTEGER" -> Kind.INT;
            case "REAL" -> Kind.FLOAT;
            case "DOUBLE PRECISION" -> Kind.DOUBLE;
            case "DEC", "NUMERIC" -> Kind.DECIMAL;
            case "CHAR", "VARCHAR" -> Kind.STRING;
            case "BINARY", "VARBINARY" -> Kind.BYTES;
            case "ROW", "ARRAY", "MAP" ->
                throw new QueryException(
                        name
                                + " needs the types that it holds; write it as in ARRAY<INT>, MAP<STRING, INT> or ROW<a INT, b STRING>");
            case "TIMESTAMP_LTZ", "TIMESTAMP_WITH_LOCAL_TIME_ZONE" -> Kind.TIMESTAMP;
            default -> {
                if (!NAMES.contains(name)) {
                    throw unknown(name);
                }
                yield Kind.valueOf(name);
            }
        };
    }

    private static DataType decimal(long precision, long scale) {
        if (precision < 1 || precision > DataType.MAX_PRECISION || scale > precision) {
            throw new QueryException(
                    "DECIMAL(" + precision + "," + scale + ") is not a type: the precision is from 1 to "
                            + DataType.MAX_PRECISION + ", and the scale from 0 to the precision");
        }
        return DataType.decimal((int) precision, (int) scale);
    }

    private static long parameter(@Nullable String digits) {
        return digits == null ? -1 : Long.parseLong(digits);
    }

    private static QueryException unknown(String name) {
        return new QueryException("the type " + name + " is not supported"
                + Suggestions.didYouMean(name, NAMES, "; the types are " + String.join(", ", NAMES)));
    }
}
