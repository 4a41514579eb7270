package dev.millrace.sql.calcite;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ARRAY;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.GT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.MAP;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.MULTISET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NOT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NULL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RETURNING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ROW;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;

import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Types;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.apache.calcite.sql.parser.impl.Token;
import org.jspecify.annotations.Nullable;

/**
 * Respells Flink's nested types for Calcite's grammar, token by token: {@code ARRAY<t>} as {@code t ARRAY}, and
 * {@code ROW<...>} as {@code ROW(...)}. Every type here is nullable, so NOT NULL within them is dropped.
 */
final class AngleBrackets {
    private final Supplier<Token> source;

    /** The kinds of the words whose brackets are open, from the innermost. */
    private final Deque<Integer> open = new ArrayDeque<>();

    private final Deque<Token> ready = new ArrayDeque<>();
    private @Nullable Token ahead;
    private int previous;

    /** How many are open within the brackets. */
    private int parentheses;

    AngleBrackets(Supplier<Token> source) {
        this.source = source;
    }

    Token next() {
        while (ready.isEmpty()) {
            Token token = take();
            if (opensType(token)) {
                begin(token, take());
            } else if (open.isEmpty()) {
                ready.add(token);
            } else if (token.image.equals(">") || token.image.equals(">>")) {
                token.image.chars().forEach(unused -> end(token));
            } else if (token.kind != NOT && token.kind != NULL) {
                parentheses += token.kind == LPAREN ? 1 : token.kind == RPAREN ? -1 : 0;
                if (parentheses < 0 || token.kind == EOF) {
                    throw new QueryException(
                            "a type's < is never closed; add > before this", token.beginLine, token.beginColumn);
                }
                ready.add(token);
            }
            previous = token.kind;
        }
        return ready.remove();
    }

    private boolean opensType(Token token) {
        boolean word = token.kind == ARRAY || token.kind == ROW || token.kind == MAP || token.kind == MULTISET;
        if (!word || (open.isEmpty() && previous != AS && previous != RETURNING)) {
            return false;
        }
        ahead = source.get();
        return ahead.kind == LT;
    }

    private Token take() {
        Token token = ahead == null ? source.get() : ahead;
        ahead = null;
        return token;
    }

    private void begin(Token word, Token bracket) {
        if (open.size() == Types.MAX_NESTING) {
            throw Types.tooDeep().at(word.beginLine, word.beginColumn);
        }
        open.push(word.kind);
        if (word.kind == ROW || word.kind == MAP) {
            ready.add(word);
            ready.add(respelled(bracket, word.kind == ROW ? LPAREN : LT, "<"));
        }
    }

    private void end(Token bracket) {
        int word = open.isEmpty() ? MAP : open.pop();
        ready.add(respelled(
                bracket,
                switch (word) {
                    case ROW -> RPAREN;
                    case MAP -> GT;
                    default -> word;
                },
                ">"));
    }

    private static Token respelled(Token written, int kind, String image) {
        Token token = Token.newToken(kind);
        token.kind = kind;
        token.image = image;
        token.beginLine = written.beginLine;
        token.beginColumn = written.beginColumn;
        token.endLine = written.endLine;
        token.endColumn = written.endColumn;
        return token;
    }
}
