package dev.millrace.sql.calcite;

import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Term;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.sql.parser.impl.TokenMgrError;
import org.apache.calcite.sql.validate.SqlAbstractConformance;
import org.apache.calcite.sql.validate.SqlConformance;

/** A query's text. Its limits are checked on the tokens, before the parser can spend time or stack on it. */
final class QueryText {
    static final int MAX_LENGTH = 100_000;
    static final int MAX_OPERATORS = 10_000;
    static final int MAX_NESTING = Term.MAX_DEPTH;

    static final SqlConformance DIALECT = new SqlAbstractConformance() {
        @Override
        public boolean allowExplicitRowValueConstructor() {
            return true;
        }

        @Override
        public boolean isBangEqualAllowed() {
            return true;
        }

        @Override
        public boolean isPercentRemainderAllowed() {
            return true;
        }
    };

    private static final SqlParser.Config PARSING = SqlParser.config()
            .withQuoting(Quoting.BACK_TICK)
            .withQuotedCasing(Casing.UNCHANGED)
            .withUnquotedCasing(Casing.UNCHANGED)
            .withCaseSensitive(true)
            .withParserFactory(Lexer::parser)
            .withIdentifierMaxLength(256)
            .withConformance(DIALECT);

    private static final Pattern OPERAND_OR_COMMA = Pattern.compile("[,'`\\d]|\\.\\d");
    private static final Set<String> STATEMENTS = Set.of(
            "INSERT",
            "UPDATE",
            "DELETE",
            "MERGE",
            "UPSERT",
            "CREATE",
            "DROP",
            "ALTER",
            "SET",
            "USE",
            "SHOW",
            "DESCRIBE",
            "EXPLAIN",
            "EXECUTE",
            "CALL",
            "BEGIN");

    private final String owner;
    private final String sql;
    private final List<Token> tokens;

    /** @param owner the name of its sink or step */
    QueryText(String owner, String text) {
        this.owner = owner;
        if (text.length() > MAX_LENGTH) {
            throw new QueryException("the SQL is longer than " + MAX_LENGTH + " characters; shorten it", 1, 1);
        }
        sql = text.startsWith("\uFEFF") ? text.substring(1) : text;
        tokens = tokenize(sql);
        checkLimits();
    }

    String owner() {
        return owner;
    }

    static QueryException fault(SqlParserPos position, String message) {
        return new QueryException(message, position.getLineNum(), position.getColumnNum());
    }

    /** Runs the work, and places any fault of the query's that has no place yet. */
    static <T> T at(SqlParserPos position, Supplier<T> work) {
        try {
            return work.get();
        } catch (QueryException e) {
            throw e.at(position.getLineNum(), position.getColumnNum());
        }
    }

    static void checkNesting(SqlNode node, int depth) {
        if (depth > MAX_NESTING) {
            throw tooDeep(node.getParserPosition());
        }
    }

    SqlNode parse() {
        if (tokens.stream().allMatch(token -> token.kind == SqlParserImplConstants.SEMICOLON)) {
            throw new QueryException("the SQL is empty; write a SELECT", 1, 1);
        }
        String first = tokens.get(0).image.toUpperCase(Locale.ROOT);
        if (STATEMENTS.contains(first)) {
            throw fault(
                    positionOf(tokens.get(0)),
                    first + " is not supported; a sink's sql is one SELECT, whose rows go to its topic");
        }
        SqlNodeList statements;
        try {
            statements = SqlParser.create(sql, PARSING).parseStmtList();
        } catch (SqlParseException e) {
            throw syntaxError(e);
        }
        if (statements.size() > 1) {
            throw fault(
                    statements.get(1).getParserPosition(), "a sink has one query; give the second a sink of its own");
        }
        return statements.get(0);
    }

    /** Refuses a construct, where its first word is next written from the node's start on. */
    QueryException unsupported(String construct, SqlNode node) {
        return unsupported(construct, node, "");
    }

    QueryException unsupported(String construct, SqlNode node, String advice) {
        SqlParserPos start = node.getParserPosition();
        String word = construct.split(" ", -1)[0];
        SqlParserPos position = tokens.stream()
                .filter(token -> !before(token, start) && token.image.equalsIgnoreCase(word))
                .findFirst()
                .map(QueryText::positionOf)
                .orElse(start);
        return fault(position, construct + " is not supported" + advice);
    }

    /** The last of these keywords up to a node's start. The parser places a clause after the words that open it. */
    SqlParserPos opening(SqlNode node, String... keywords) {
        SqlParserPos start = node.getParserPosition();
        return tokens.stream()
                .filter(token -> before(token, start) || positionOf(token).startsAt(start))
                .filter(token -> Arrays.stream(keywords).anyMatch(token.image::equalsIgnoreCase))
                .reduce((earlier, later) -> later)
                .map(QueryText::positionOf)
                .orElse(start);
    }

    private static List<Token> tokenize(String sql) {
        Lexer lexer = new Lexer(new StringReader(sql));
        List<Token> tokens = new ArrayList<>();
        try {
            for (Token token = lexer.getNextToken();
                    token.kind != SqlParserImplConstants.EOF;
                    token = lexer.getNextToken()) {
                tokens.add(token);
            }
        } catch (TokenMgrError e) {
            throw fault(
                    lexer.lastPosition(), "syntax error; look for a stray character, or an unclosed quote or comment");
        }
        return tokens;
    }

    private void checkLimits() {
        int depth = 0;
        int operators = 0;
        for (Token token : tokens) {
            switch (token.kind) {
                case SqlParserImplConstants.LPAREN, SqlParserImplConstants.LBRACKET, SqlParserImplConstants.CASE ->
                    depth++;
                case SqlParserImplConstants.RPAREN, SqlParserImplConstants.RBRACKET, SqlParserImplConstants.END ->
                    depth--;
                default -> operators += isOperator(token) ? 1 : 0;
            }
            if (depth > MAX_NESTING) {
                throw tooDeep(positionOf(token));
            }
            if (operators > MAX_OPERATORS) {
                throw fault(
                        positionOf(token),
                        "the SQL has more than " + MAX_OPERATORS + " operators and keywords; shorten it");
            }
        }
    }

    private static boolean isOperator(Token token) {
        return token.kind != SqlParserImplConstants.IDENTIFIER
                && !OPERAND_OR_COMMA.matcher(token.image).lookingAt();
    }

    private QueryException syntaxError(SqlParseException failure) {
        Optional<String> opening = SyntaxErrors.misspelling(tokens.get(0));
        if (opening.isPresent()) {
            return fault(positionOf(tokens.get(0)), opening.get());
        }
        SqlParserPos position = Objects.requireNonNullElse(failure.getPos(), new SqlParserPos(1, 1));
        String message =
                String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        if (!message.startsWith("Encountered") && !message.startsWith("Incorrect syntax")) {
            return fault(position, message);
        }
        int index =
                (int) tokens.stream().filter(token -> before(token, position)).count();
        if (index == tokens.size() || message.contains("<EOF>")) {
            return fault(position, "the SQL ends too soon; look for an unclosed quote, comment or parenthesis");
        }
        return fault(position, SyntaxErrors.describe(tokens, index));
    }

    private static QueryException tooDeep(SqlParserPos position) {
        return fault(position, "the SQL nests more than " + MAX_NESTING + " levels deep; simplify it");
    }

    private static boolean before(Token token, SqlParserPos position) {
        return token.beginLine < position.getLineNum()
                || (token.beginLine == position.getLineNum() && token.beginColumn < position.getColumnNum());
    }

    private static SqlParserPos positionOf(Token token) {
        return new SqlParserPos(token.beginLine, token.beginColumn);
    }
}
