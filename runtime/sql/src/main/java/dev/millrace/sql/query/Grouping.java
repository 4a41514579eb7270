package dev.millrace.sql.query;

import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Keyed;
import dev.millrace.engine.plan.Sessions;
import dev.millrace.engine.plan.Time;
import dev.millrace.engine.plan.Window;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.Role;
import dev.millrace.sql.expr.Term;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans GROUP BY. If the keys hold a window's start and end, each result is emitted when that window closes. Where it can,
 * the operator then keeps the windows itself, so that each row is sent once, and without its bounds.
 */
public final class Grouping {
    private final Statement.Site site;
    private final Relation rows;
    private final List<Term> keys;
    private final List<Measure> measures;

    private Grouping(Statement.Site site, Relation rows, List<Term> keys, List<Measure> measures) {
        this.site = site;
        this.rows = rows;
        this.keys = keys;
        this.measures = measures;
    }

    /** The result's columns are the keys, then the measures. */
    public static Relation group(Statement.Site site, Relation rows, List<Term> keys, List<Measure> measures) {
        Grouping grouping = new Grouping(site, rows, keys, measures);
        WindowKeys window = rows.updating() ? null : WindowKeys.among(keys).orElse(null);
        if (window == null) {
            return measures.isEmpty() && !rows.updating()
                    ? Deduplications.distinct(site, rows.project(keys))
                    : grouping.byKeys(null);
        }
        return grouping.inSlices(window)
                .or(() -> grouping.inSessions(window))
                .orElseGet(() -> grouping.byKeys(window.role().processing() ? null : window));
    }

    /** With a window, its bounds are keys like any other, and a group closes at the window's last millisecond. */
    private Relation byKeys(@Nullable WindowKeys window) {
        Shuffle shuffle = new Shuffle(rows, keys);
        Time time = window == null ? Time.NONE : window.closing(shuffle);
        Measures calls = new Measures(shuffle);
        List<IntFunction<Term>> values = measures.stream().map(calls::add).toList();
        Aggregation operator = new Aggregation(
                shuffle.keyed(time), window == null ? null : Window.Fixed.tumble(1), calls.calls(), false);
        List<Term> results = new ArrayList<>();
        for (Term key : keys) {
            results.add(Terms.result(results.size(), key.type(), key.text())
                    .as(window == null ? Role.Plain.NONE : key.role().ifBound()));
        }
        values.forEach(value -> results.add(value.apply(operator.firstCall())));
        return Relation.of(new Operation(site, operator, List.of(shuffle.shuffled()), List.of()), results);
    }

    private Optional<Relation> inSlices(WindowKeys window) {
        if (window.role().origin() == null
                || !(window.role().window() instanceof Window.Fixed fixed)
                || fixed.sizeMillis() % fixed.stepMillis() != 0) {
            return Optional.empty();
        }
        Relation timed = rows.map(arm -> arm.project(
                Terms.concat(arm.columns(), List.of(origin(window, arm).time()))));
        Shuffle shuffle = new Shuffle(timed, otherKeys(window));
        Time time = shuffle.time(timed.columns().get(rows.columns().size()));
        return keepingWindows(window, shuffle, time, measures, shuffled -> withoutRepeats(window, shuffled));
    }

    /** Leaves out the step that repeats a row for each of its windows, unless something but the keys reads their bounds. */
    private Optional<Relation> withoutRepeats(WindowKeys window, Relation shuffled) {
        List<Flow> arms = new ArrayList<>();
        for (Flow arm : shuffled.arms()) {
            Integer expansion = origin(window, rows.arms().get(arms.size())).expansion();
            Optional<Flow> once = expansion == null ? Optional.of(arm) : arm.without(expansion);
            if (once.isEmpty()) {
                return Optional.empty();
            }
            arms.add(once.get());
        }
        Iterator<Flow> next = arms.iterator();
        return Optional.of(shuffled.map(arm -> next.next()));
    }

    private static Role.Origin origin(WindowKeys window, Flow arm) {
        return Objects.requireNonNull(
                ((Role.Bound) window.end().over(arm.columns()).role()).origin());
    }

    /**
     * Takes the place of the operator that keeps whole rows in sessions, if the groups are exactly its sessions. A filter
     * between the two then comes before the sessions are formed, as it does in Flink.
     */
    private Optional<Relation> inSessions(WindowKeys window) {
        Flow arm = rows.arms().get(0);
        if (rows.arms().size() > 1
                || !arm.steps().stream().allMatch(Flow.Filter.class::isInstance)
                || !(arm.input() instanceof Operation operation && operation.operator() instanceof Sessions sessions)) {
            return Optional.empty();
        }
        Keyed input = sessions.input();
        List<Term> ownKeys = Terms.over(otherKeys(window), arm.columns());
        List<Measure> ownMeasures = measures.stream()
                .map(measure -> measure.over(term -> term.over(arm.columns())))
                .toList();
        Set<Expr> partition = IntStream.range(0, input.keyCount())
                .<Expr>mapToObj(i -> new Expr.Column(i, input.type(i)))
                .collect(Collectors.toSet());
        List<Term> filters =
                arm.steps().stream().flatMap(step -> step.terms().stream()).toList();
        boolean readsBounds = Stream.concat(
                        filters.stream(),
                        ownMeasures.stream().map(Measure::argument).filter(Objects::nonNull))
                .flatMap(term -> term.columns().stream())
                .anyMatch(field -> field >= input.width());
        if (readsBounds
                || !ownKeys.stream().map(Term::expr).collect(Collectors.toSet()).equals(partition)) {
            return Optional.empty();
        }
        Relation all = operation.inputs().get(0).rows();
        Relation before = all.filter(Terms.over(filters, all.columns()));
        Shuffle shuffle = new Shuffle(before, Terms.over(ownKeys, before.columns()));
        Time time = input.time().isEvent()
                ? shuffle.time(before.columns().get(input.time().field()))
                : input.time();
        List<Measure> earlier = ownMeasures.stream()
                .map(measure -> measure.over(term -> term.over(before.columns())))
                .toList();
        return keepingWindows(window, shuffle, time, earlier, Optional::of);
    }

    private Optional<Relation> keepingWindows(
            WindowKeys window,
            Shuffle shuffle,
            Time time,
            List<Measure> aggregates,
            Function<Relation, Optional<Relation>> finish) {
        Measures calls = new Measures(shuffle);
        List<IntFunction<Term>> values = aggregates.stream().map(calls::add).toList();
        Aggregation operator =
                new Aggregation(shuffle.keyed(time), window.role().window(), calls.calls(), false);
        List<Term> bounds = Windows.bounds(operator.keyCount(), window.role().window(), time);
        List<Term> results = new ArrayList<>();
        int field = 0;
        for (Term key : keys) {
            Role.Part part = window.partOf(key);
            results.add(part == null ? Terms.result(field++, key.type(), key.text()) : bounds.get(part.ordinal()));
        }
        values.forEach(value -> results.add(value.apply(operator.firstCall())));
        Operation.Shuffled shuffled = shuffle.shuffled();
        return finish.apply(shuffled.rows())
                .map(sent -> Relation.of(
                        new Operation(
                                site, operator, List.of(new Operation.Shuffled(sent, shuffled.used())), List.of()),
                        results));
    }

    private List<Term> otherKeys(WindowKeys window) {
        return keys.stream().filter(key -> window.partOf(key) == null).toList();
    }
}
