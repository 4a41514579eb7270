package dev.millrace.sql.calcite;

import java.io.Reader;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.SimpleCharStream;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.SqlParserImplTokenManager;
import org.apache.calcite.sql.parser.impl.Token;

/** Calcite's lexer, with Flink's keywords where the two differ. A tab counts as one column. */
final class Lexer extends SqlParserImplTokenManager {
    private static final Map<String, Integer> KINDS = Map.of(
            "ASOF", IDENTIFIER,
            "MATCH_CONDITION", IDENTIFIER,
            "MEASURE", IDENTIFIER,
            "UNSIGNED", IDENTIFIER,
            "UUID", IDENTIFIER,
            "TIMESTAMP_LTZ", TIMESTAMP);

    private final AngleBrackets types = new AngleBrackets(this::read);

    Lexer(Reader sql) {
        super(new Characters(sql), BTID);
    }

    static SqlAbstractParserImpl parser(Reader sql) {
        return new SqlParserImpl(new Lexer(sql)) {
            /** The parser has no stream of its own to set it on. */
            @Override
            public void setTabSize(int columns) {}
        };
    }

    @Override
    public Token getNextToken() {
        return types.next();
    }

    private Token read() {
        Token token = super.getNextToken();
        token.kind = KINDS.getOrDefault(token.image.toUpperCase(Locale.ROOT), token.kind);
        return token;
    }

    /** How far the text has been read. */
    SqlParserPos lastPosition() {
        return new SqlParserPos(input_stream.getEndLine(), input_stream.getEndColumn());
    }

    private static final class Characters extends SimpleCharStream {
        Characters(Reader sql) {
            super(sql);
            setTabSize(1);
        }
    }
}
