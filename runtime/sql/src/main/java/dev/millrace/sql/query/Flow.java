package dev.millrace.sql.query;

import dev.millrace.engine.data.Field;
import dev.millrace.engine.plan.Join;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.runtime.Expansion;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
     * What repeats a row: UNNEST, a lookup, or overlapping windows.
     *
     * @param name tells it apart from all others in the plan's digest
     * @param element the fields that each repetition adds
     * @param changing SQL for it, if the same operands can give other elements later
     */
    public record Repeater(
            String name,
            Expansion.Factory factory,
            List<Field> element,
            @Nullable String changing) {}

    /**
     * Repeats the row for each element that meets the conditions.
     *
     * @param id by which terms name its elements
     * @param type how the row is joined with them, as the left side
     */
    public record Expand(int id, Repeater repeater, List<Term> operands, List<Term> conditions, Join.Type type)
            implements Step {
        @Override
        public String kind() {
            return type + " " + repeater.name() + " " + id + " of " + operands.size();
        }

        @Override
        public List<Term> terms() {
            return Terms.concat(operands, conditions);
        }
    }

    public Flow project(List<Term> terms) {
        return new Flow(input, steps, terms);
    }

    Flow filter(List<Term> conditions) {
        return new Flow(
                input, Terms.concat(steps, conditions.stream().map(Filter::new).toList()), columns);
    }

    /** The id that the next {@link #expand} gives its step. */
    int nextExpansion() {
        return steps.stream()
                .mapToInt(step -> step instanceof Expand expand ? expand.id() + 1 : 0)
                .max()
                .orElse(0);
    }

    /** Adds the element's fields as columns. The operands and conditions are over the columns, those included. */
    Flow expand(Repeater repeater, List<Term> operands, List<Term> conditions, Join.Type type) {
        int id = nextExpansion();
        List<Term> wider = Terms.concat(
                columns,
                IntStream.range(0, repeater.element().size())
                        .mapToObj(i -> Term.element(id, i, repeater.element().get(i)))
                        .toList());
        Expand step = new Expand(id, repeater, Terms.over(operands, wider), Terms.over(conditions, wider), type);
        return new Flow(input, Terms.concat(steps, List.of(step)), wider);
    }

    /** The flow without one of its expansions, unless something reads that one's elements. */
    Optional<Flow> without(int expansion) {
        return terms().anyMatch(term -> term.reach().expansions().contains(expansion))
                ? Optional.empty()
                : Optional.of(new Flow(
                        input,
                        steps.stream()
                                .filter(step -> !(step instanceof Expand expand && expand.id() == expansion))
                                .toList(),
                        columns));
    }

    /** The input's fields that any step or column reads. */
    public Set<Integer> fieldsRead() {
        return terms().flatMap(term -> term.columns().stream()).collect(Collectors.toSet());
    }

    /** Whether it draws random values or reads the clock. */
    public boolean isVolatile() {
        return terms().anyMatch(term -> term.purity() == Term.Purity.VOLATILE);
    }

    /** SQL for something in it that may come out otherwise when the same row passes again. */
    public Optional<String> changingPart() {
        Stream<String> lookups = steps.stream()
                .map(step -> step instanceof Expand expand ? expand.repeater().changing() : null)
                .filter(Objects::nonNull);
        return Stream.concat(
                        terms().filter(term -> term.purity() == Term.Purity.VOLATILE)
                                .map(Term::text),
                        lookups)
                .findFirst();
    }

    /** Its part in the plan's digest. */
    public String canonical() {
        List<String> parts = new ArrayList<>(List.of(input.canonical()));
        steps.forEach(step -> parts.add(Term.canonical(step.kind(), step.terms())));
        parts.add(Term.canonical("columns", columns));
        return Term.digest("flow", parts);
    }

    private Stream<Term> terms() {
        return Stream.concat(steps.stream().flatMap(step -> step.terms().stream()), columns.stream());
    }
}
