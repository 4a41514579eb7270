package dev.millrace.sql.expr;

import dev.millrace.engine.data.DataType;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/**
 * An expression together with what the user wrote for it.
 *
 * @param text short SQL, for messages
 * @param canonical the expression's part in the plan's digest. It follows the functions that the query names, not the
 *     way that they are computed, so it stays the same from release to release
 * @param columns the fields of the stage's input that the expression reads
 * @param size how many functions and operands it has once subqueries are written out
 * @param depth how deeply they nest
 */
public record Term(Expr expr, String text, String canonical, Set<Integer> columns, int size, int depth) {
    public static final int MAX_SIZE = 100_000;
    public static final int MAX_DEPTH = 200;
    private static final int MAX_TEXT = 160;

    public static Term column(int index, DataType type, String text, String canonical) {
        return new Term(new Expr.Column(index, type), shorten(text), canonical, Set.of(index), 1, 1);
    }

    /** A literal, or an element of an UNNEST. */
    public static Term leaf(Expr expr, String text, String canonical) {
        return new Term(expr, shorten(text), canonical, Set.of(), 1, 1);
    }

    /** @param function its canonical name, with whatever else than the operands decides its value */
    public static Term call(Expr expr, String text, String function, List<Term> operands) {
        long size = 1 + operands.stream().mapToLong(Term::size).sum();
        int depth = 1 + operands.stream().mapToInt(Term::depth).max().orElse(0);
        if (size > MAX_SIZE || depth > MAX_DEPTH) {
            throw new QueryException("with its subqueries written out, this expression has more than " + MAX_SIZE
                    + " parts or " + MAX_DEPTH + " levels; simplify it");
        }
        Set<Integer> columns = new HashSet<>();
        operands.forEach(operand -> columns.addAll(operand.columns));
        String label = shorten(text);
        String canonical =
                digest(function, operands.stream().map(Term::canonical).toList());
        return new Term(Call.labelled(expr, label), label, canonical, columns, (int) size, depth);
    }

    /** A hash that tells apart any two different heads or lists of parts. */
    public static String digest(String head, List<String> parts) {
        StringBuilder text =
                new StringBuilder().append(head.length()).append(':').append(head);
        parts.forEach(part -> text.append(part.length()).append(':').append(part));
        try {
            byte[] hash =
                    MessageDigest.getInstance("SHA-256").digest(text.toString().getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(hash, 0, 16);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    public DataType type() {
        return expr.type();
    }

    private static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= MAX_TEXT
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_TEXT)) + "...";
    }
}
