package dev.millrace.sql.function;

import static dev.millrace.sql.expr.Types.BOOLEAN;
import static dev.millrace.sql.expr.Types.INT;
import static dev.millrace.sql.expr.Types.STRING;
import static dev.millrace.sql.function.ScalarFunction.define;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.Slice;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.runtime.Like;
import dev.millrace.sql.runtime.Regex;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** LIKE and regular expressions. A pattern that the query spells out is checked before the job starts. */
final class Patterns {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            define(
                            "LIKE",
                            "s [NOT] LIKE pattern [ESCAPE character]",
                            "Whether all of s matches: `%` stands for any characters, and `_` for one.")
                    .takes(STRING, STRING, STRING)
                    .orElse(Expr.Literal.of(""))
                    .returns(BOOLEAN, Like.class, "matches")
                    .checking(Patterns::checkLike),
            define("REGEXP", "REGEXP(s, regex)", "Whether some part of s matches the Java regular expression.")
                    .takes(STRING, STRING)
                    .returns(BOOLEAN, Regex.class, "occurs")
                    .checking(Patterns::checkRegex),
            define("REGEXP_COUNT", "REGEXP_COUNT(s, regex)", "The number of matches.")
                    .takes(STRING, STRING)
                    .returns(INT, Regex.class, "count")
                    .checking(Patterns::checkRegex),
            define("REGEXP_INSTR", "REGEXP_INSTR(s, regex)", "Where the first match begins, or 0.")
                    .takes(STRING, STRING)
                    .returns(INT, Regex.class, "position")
                    .checking(Patterns::checkRegex),
            define(
                            "REGEXP_EXTRACT, REGEXP_SUBSTR",
                            "REGEXP_EXTRACT(s, regex [, group])",
                            "The first match, or that group of it; NULL if there is none.")
                    .takes(STRING, STRING, INT)
                    .orElse(Expr.Literal.of(0))
                    .returns(STRING, Regex.class, "extract")
                    .checking(Patterns::checkRegex),
            define(
                            "REGEXP_REPLACE",
                            "REGEXP_REPLACE(s, regex, replacement)",
                            "With every match replaced. The replacement is plain text: `$1` stays `$1`.")
                    .takes(STRING, STRING, STRING)
                    .returns(STRING, Regex.class, "replace")
                    .checking(Patterns::checkRegex));

    private Patterns() {}

    private static void checkLike(Arguments arguments) {
        if (arguments.count() > 2) {
            try {
                Slice pattern = Slice.of(constant(arguments.get(1)));
                new Like().matches(new Slice(), pattern, Slice.of(constant(arguments.get(2))));
            } catch (BadRowException e) {
                throw new QueryException("LIKE: " + e.getMessage());
            }
        }
    }

    private static void checkRegex(Arguments arguments) {
        try {
            Pattern.compile(constant(arguments.get(1)));
        } catch (PatternSyntaxException e) {
            throw new QueryException("'" + e.getPattern() + "' is not a regular expression: " + e.getDescription());
        }
    }

    /** The text of a literal; for anything else the empty string, which passes every check. */
    private static String constant(Expr operand) {
        return operand instanceof Expr.Literal literal && literal.value() instanceof String text ? text : "";
    }
}
