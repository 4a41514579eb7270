package dev.millrace.sql.query;

import dev.millrace.engine.plan.Over;
import dev.millrace.engine.plan.Time;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.expr.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Plans the functions that share one OVER window. */
public final class Overs {
    private Overs() {}

    /** @param preceding in rows or in milliseconds; null for UNBOUNDED */
    public record Frame(boolean byRange, @Nullable Long preceding) {}

    /** A function over the window. */
    public sealed interface Use {}

    /** An aggregate of the frame. */
    public record Aggregated(Measure measure) implements Use {}

    /** LAG. */
    public record Lagged(Term value, long rows) implements Use {}

    /** RANK or DENSE_RANK. */
    public record Ranked(boolean dense) implements Use {}

    /** Adds a column for each use. */
    public static Relation apply(Statement.Site site, Relation rows, Ordering ordering, Frame frame, List<Use> uses) {
        rows.requireInsertsOnly("an OVER window");
        if (ordering.order().size() != 1 || ordering.directions().get(0).descending()) {
            throw new QueryException(
                    "an OVER window must be in the order of time; write ORDER BY and the time column alone, ascending. For a top-N, use ROW_NUMBER");
        }
        Windows.requireTime(ordering.order().get(0), "the ORDER BY of an OVER window");
        Shuffle shuffle = new Shuffle(rows, ordering.partition());
        Time time = shuffle.time(ordering.order().get(0));
        Measures measures = new Measures(shuffle);
        List<Over.Lag> lags = new ArrayList<>();
        List<IntFunction<Term>> values = new ArrayList<>();
        for (Use use : uses) {
            if (use instanceof Aggregated aggregated) {
                values.add(measures.add(aggregated.measure()));
            } else if (use instanceof Lagged lagged) {
                int index = lags.size();
                lags.add(new Over.Lag(shuffle.field(lagged.value()), lagged.rows()));
                values.add(firstCall -> Terms.result(
                        firstCall + measures.calls().size() + index,
                        lagged.value().type(),
                        "LAG(" + lagged.value().text() + ")"));
            } else {
                boolean dense = ((Ranked) use).dense();
                values.add(firstCall ->
                        Terms.result(firstCall - (dense ? 1 : 2), Types.BIGINT, dense ? "DENSE_RANK()" : "RANK()"));
            }
        }
        List<Term> results = new ArrayList<>(shuffle.carry(0, ordering::roleAfter));
        values.forEach(value -> results.add(value.apply(shuffle.width() + Over.COUNTERS)));
        Over operator = new Over(
                shuffle.keyed(time),
                frame.byRange(),
                frame.preceding(),
                measures.calls(),
                List.copyOf(lags),
                uses.stream().anyMatch(Ranked.class::isInstance));
        return Relation.of(new Operation(site, operator, List.of(shuffle.shuffled()), List.of()), results);
    }
}
