package dev.millrace.sql.expr;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An expression together with what the user wrote for it, and what the planner must know of it. Terms share their
 * operands, so they are told apart by their {@code canonical}, never by {@code equals}.
 *
 * @param text short SQL, for messages
 * @param canonical the expression's part in the plan's digest. It follows the functions that the query names, not the
 *     way that they are computed, so it stays the same from release to release
 * @param reach what it reads, and how large it is
 * @param application null for a column, an element or a constant
 */
public record Term(
        Expr expr,
        String text,
        String canonical,
        Reach reach,
        Role role,
        @Nullable Application application) {
    public static final int MAX_SIZE = 100_000;
    public static final int MAX_DEPTH = 200;

    private static final int MAX_TEXT = 160;

    /** How far a value follows from the row alone, from the furthest. */
    public enum Purity {
        PURE,
        /** Users' code computes it. It is trusted to give the same again, but never runs inside a stateful operator. */
        EXTERNAL,
        /** It may differ each time, so a row that holds it cannot be computed again to retract it. */
        VOLATILE
    }

    /**
     * @param columns the fields of the input that it reads
     * @param expansions the steps whose elements it reads
     * @param size how many functions and operands it has once subqueries are written out
     * @param depth how deeply they nest
     */
    public record Reach(Set<Integer> columns, Set<Integer> expansions, Purity purity, int size, int depth) {}

    /**
     * A function and its operands, as the query has them.
     *
     * @param head the function's canonical name, with whatever else than the operands decides its value
     * @param maker applies the same function to other operands
     */
    public record Application(String function, String head, List<Term> operands, Function<List<Term>, Term> maker) {}

    public static Term column(int index, DataType type, String text, String canonical) {
        return leaf(
                new Expr.Column(index, type), text, canonical, new Reach(Set.of(index), Set.of(), Purity.PURE, 1, 1));
    }

    /** A field of the current element of a step that repeats rows. */
    public static Term element(int expansion, int index, Field field) {
        return leaf(
                new Expr.Element(expansion, index, field.type()),
                field.name(),
                "element " + expansion + " " + index,
                new Reach(Set.of(), Set.of(expansion), Purity.PURE, 1, 1));
    }

    public static Term nullOf(DataType type) {
        return leaf(
                new Expr.Literal(null, type), "NULL", "NULL " + type, new Reach(Set.of(), Set.of(), Purity.PURE, 1, 1));
    }

    private static Term leaf(Expr expr, String text, String canonical, Reach reach) {
        return new Term(expr, shorten(text), canonical, reach, Role.Plain.NONE, null);
    }

    public static Term call(Expr expr, String text, Application application, Purity own) {
        Set<Integer> columns = new HashSet<>();
        Set<Integer> expansions = new HashSet<>();
        Purity purity = own;
        long size = 1;
        int depth = 1;
        for (Term operand : application.operands()) {
            Reach reach = operand.reach;
            columns.addAll(reach.columns());
            expansions.addAll(reach.expansions());
            purity = reach.purity().compareTo(purity) > 0 ? reach.purity() : purity;
            size += reach.size();
            depth = Math.max(depth, reach.depth() + 1);
        }
        if (size > MAX_SIZE || depth > MAX_DEPTH) {
            throw new QueryException("with its subqueries written out, this expression has more than " + MAX_SIZE
                    + " parts or " + MAX_DEPTH + " levels; simplify it");
        }
        String label = shorten(text);
        return new Term(
                Call.labelled(expr, label),
                label,
                canonical(application.head(), application.operands()),
                new Reach(columns, expansions, purity, (int) size, depth),
                Role.Plain.NONE,
                application);
    }

    public static String canonical(String head, List<Term> terms) {
        return digest(head, terms.stream().map(Term::canonical).toList());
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

    public Set<Integer> columns() {
        return reach.columns();
    }

    public Purity purity() {
        return reach.purity();
    }

    public Term as(Role other) {
        return new Term(expr, text, canonical, reach, other, application);
    }

    /** The function that is applied last; empty if there is none. */
    public String function() {
        return application == null ? "" : application.function();
    }

    public List<Term> operands() {
        return application == null ? List.of() : application.operands();
    }

    /** The conditions that must all be true for this one to be. */
    public List<Term> conjuncts() {
        return function().equals("AND")
                ? operands().stream()
                        .flatMap(operand -> operand.conjuncts().stream())
                        .toList()
                : List.of(this);
    }

    /** The same expression, with each column replaced by the term at its index. */
    public Term over(List<Term> values) {
        return over(values, new IdentityHashMap<>());
    }

    private Term over(List<Term> values, IdentityHashMap<Term, Term> done) {
        if (columns().isEmpty()) {
            return this;
        }
        if (application == null) {
            return values.get(((Expr.Column) expr).index());
        }
        Term result = done.get(this);
        if (result == null) {
            result = application
                    .maker()
                    .apply(operands().stream()
                            .map(operand -> operand.over(values, done))
                            .toList());
            done.put(this, result);
        }
        return result;
    }

    private static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= MAX_TEXT
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_TEXT)) + "...";
    }
}
