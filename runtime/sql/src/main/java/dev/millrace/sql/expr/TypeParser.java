package dev.millrace.sql.expr;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a type as a column declares it, such as {@code ROW<id INT, tags ARRAY<STRING>>}. */
final class TypeParser {
    private static final Pattern OPENING =
            Pattern.compile("\\s*+(ROW|ARRAY|MAP|MULTISET)\\s*+([<(])", Pattern.CASE_INSENSITIVE);
    private static final Pattern NAME = Pattern.compile("\\s*+(?:`((?:[^`]++|``)++)`|([\\p{L}\\p{N}_$]++))");
    private static final Pattern SCALAR = Pattern.compile(
            "\\s*+\\w++(?:\\s++PRECISION)?\\s*+(?:\\([\\d\\s,]*+\\))?(?:\\s*+WITH(?:OUT|\\s++LOCAL)?\\s++TIME\\s++ZONE)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern NULLABILITY = Pattern.compile("\\s*+(?:NOT\\s++)?NULL\\b", Pattern.CASE_INSENSITIVE);
    private static final Pattern ARRAY_SUFFIX = Pattern.compile("\\s*+ARRAY\\b", Pattern.CASE_INSENSITIVE);
    private static final Pattern DESCRIPTION = Pattern.compile("\\s*+'(?:[^']++|'')*+'");

    private final String text;
    private int at;

    private TypeParser(String text) {
        this.text = text;
    }

    static DataType parse(String text) {
        TypeParser parser = new TypeParser(text);
        DataType type = parser.type(0);
        if (!text.substring(parser.at).isBlank()) {
            throw parser.expected("its end");
        }
        return type;
    }

    private DataType type(int depth) {
        if (depth > Types.MAX_NESTING) {
            throw Types.tooDeep();
        }
        Matcher opening = take(OPENING);
        DataType type =
                opening == null ? TypeNames.scalar(require(SCALAR, "a type").group()) : nested(opening, depth + 1);
        take(NULLABILITY);
        while (take(ARRAY_SUFFIX) != null) {
            type = Types.array(type);
            take(NULLABILITY);
        }
        return type;
    }

    private DataType nested(Matcher opening, int depth) {
        DataType type = switch (opening.group(1).toUpperCase(Locale.ROOT)) {
            case "ARRAY" -> Types.array(type(depth));
            case "MAP" -> {
                DataType key = type(depth);
                require(',');
                yield Types.map(key, type(depth));
            }
            case "ROW" -> row(depth);
            default -> throw new QueryException("the type MULTISET is not supported; use an ARRAY");
        };
        require(opening.group(2).equals("<") ? '>' : ')');
        return type;
    }

    private DataType row(int depth) {
        List<Field> fields = new ArrayList<>();
        do {
            Matcher name = require(NAME, "a field's name");
            fields.add(new Field(
                    name.group(1) == null ? name.group(2) : name.group(1).replace("``", "`"), type(depth)));
            take(DESCRIPTION);
        } while (fields.size() <= Types.MAX_PARTS && take(','));
        return Types.row(fields);
    }

    private @Nullable Matcher take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }

    private boolean take(char symbol) {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        boolean found = at < text.length() && text.charAt(at) == symbol;
        at += found ? 1 : 0;
        return found;
    }

    private Matcher require(Pattern pattern, String what) {
        Matcher matcher = take(pattern);
        if (matcher == null) {
            throw expected(what);
        }
        return matcher;
    }

    private void require(char symbol) {
        if (!take(symbol)) {
            throw expected("'" + symbol + "'");
        }
    }

    private QueryException expected(String what) {
        return new QueryException("the type is malformed: expected " + what + " at character " + (at + 1)
                + "; write it as in DECIMAL(10,2), ARRAY<INT>, MAP<STRING, INT> or ROW<a INT, b STRING>");
    }
}
