package dev.millrace.sql.query;

import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rows that one stage makes of its input for one output. Projections are written out, so every expression is over the
 * input's fields, and is computed only for the rows that reach it.
 */
public record Flow(Input input, List<Step> steps, List<Term> columns) {
    /** Drops or multiplies rows. */
    public sealed interface Step {
        /** Its name in the plan's digest. */
        String kind();

        List<Term> terms();
    }

    /** Keeps the rows for which the condition is true. */
    public record Filter(Term condition) implements Step {
        @Override
        public String kind() {
            return "filter";
        }

        @Override
        public List<Term> terms() {
            return List.of(condition);
        }
    }

    /**
     * Repeats the row for each piece of the text.
     *
     * @param outer whether a row without pieces is kept, with NULL for its piece
     */
    public record Unnest(Term text, Term delimiter, boolean outer) implements Step {
        @Override
        public String kind() {
            return outer ? "outer unnest" : "unnest";
        }

        @Override
        public List<Term> terms() {
            return List.of(text, delimiter);
        }
    }

    public Flow project(List<Term> terms) {
        return new Flow(input, steps, terms);
    }

    /** @param clause WHERE or HAVING */
    public Flow filter(String clause, Term condition) {
        requireInsertsOnly(clause);
        return new Flow(input, append(steps, new Filter(condition)), columns);
    }

    public Flow unnest(Term text, Term delimiter, boolean outer, String name) {
        requireInsertsOnly("UNNEST");
        int depth = (int) steps.stream().filter(Unnest.class::isInstance).count();
        Term element = Term.leaf(new Expr.Element(depth), name, "element " + depth);
        return new Flow(input, append(steps, new Unnest(text, delimiter, outer)), append(columns, element));
    }

    /** The input's fields that any step or column reads. */
    public Set<Integer> fieldsRead() {
        return Stream.concat(steps.stream().flatMap(step -> step.terms().stream()), columns.stream())
                .flatMap(term -> term.columns().stream())
                .collect(Collectors.toSet());
    }

    /** Its part in the plan's digest. */
    public String canonical() {
        List<String> parts = new ArrayList<>(List.of(input.canonical()));
        steps.forEach(step -> parts.add(canonical(step.kind(), step.terms())));
        parts.add(canonical("columns", columns));
        return Term.digest("flow", parts);
    }

    /** Rows cannot be retracted, so nothing may depend on a value that a later row replaces. */
    void requireInsertsOnly(String construct) {
        if (input.updating()) {
            throw new QueryException(construct + " is not supported over an updating result, as of a GROUP BY without a"
                    + " window; group by a TUMBLE window, or do this before the GROUP BY");
        }
    }

    private static String canonical(String head, List<Term> terms) {
        return Term.digest(head, terms.stream().map(Term::canonical).toList());
    }

    private static <T> List<T> append(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
