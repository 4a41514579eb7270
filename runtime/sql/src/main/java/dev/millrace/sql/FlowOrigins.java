package dev.millrace.sql;

import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.query.Flow;
import dev.millrace.sql.runtime.LookupIndex;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Finds the origins of one flow's terms, given those of its input's fields. */
final class FlowOrigins {
    private final Flow flow;
    private final IntFunction<Origin> input;
    private final IdentityHashMap<Term, Origin> known = new IdentityHashMap<>();
    private final Set<String> functions = new HashSet<>();

    FlowOrigins(Flow flow, IntFunction<Origin> input) {
        this.flow = flow;
        this.input = input;
    }

    Origin of(Term term) {
        Origin origin = known.get(term);
        if (origin == null) {
            origin = find(term);
            known.put(term, origin);
        }
        return origin;
    }

    private Origin find(Term term) {
        Term.Application application = term.application();
        if (application != null) {
            functions.add(application.function());
            return Origin.computed(application.head(), all(application.operands()));
        }
        if (term.expr() instanceof Expr.Column column) {
            return input.apply(column.index());
        }
        return term.expr() instanceof Expr.Element element ? element(element) : Origin.NONE;
    }

    private Origin element(Expr.Element element) {
        Flow.Expand step = expansions()
                .filter(expand -> expand.id() == element.expansion())
                .findFirst()
                .orElseThrow();
        // A table's column goes by its name, so that the table can gain others.
        String head = step.repeater().factory() instanceof LookupIndex index
                ? "lookup " + index.table() + " "
                        + step.repeater().element().get(element.index()).name()
                : step.repeater().name() + " " + element.index();
        // One key may be looked up twice in one table, under other conditions.
        long twins = expansions()
                .filter(other -> other.id() < step.id() && subjectOf(other).equals(subjectOf(step)))
                .count();
        return Origin.computed("element", all(step.operands())).within(twins == 0 ? head : head + " after " + twins);
    }

    private Stream<Flow.Expand> expansions() {
        return flow.steps().stream().filter(Flow.Expand.class::isInstance).map(Flow.Expand.class::cast);
    }

    private static String subjectOf(Flow.Expand step) {
        return Term.canonical(
                step.repeater().factory() instanceof LookupIndex index
                        ? "lookup " + index.table()
                        : step.repeater().name(),
                step.operands());
    }

    List<Origin> all(List<Term> terms) {
        return terms.stream().map(this::of).toList();
    }

    /** A hash of the terms, in their order. */
    String digest(String head, List<Term> terms) {
        return Origin.computed(head, all(terms)).id();
    }

    /** A hash of what drops and repeats rows. */
    String steps() {
        return Term.digest(
                "steps",
                flow.steps().stream()
                        .map(step -> digest(step.kind(), step.terms()))
                        .toList());
    }

    /** Those that the terms seen so far call. */
    Set<String> functions() {
        return functions;
    }
}
