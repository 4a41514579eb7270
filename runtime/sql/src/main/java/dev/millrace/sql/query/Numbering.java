package dev.millrace.sql.query;

import dev.millrace.engine.plan.Deduplication;
import dev.millrace.engine.plan.OperatorPlan;
import dev.millrace.engine.plan.Over;
import dev.millrace.engine.plan.Rank;
import dev.millrace.engine.plan.Time;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Role;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.expr.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Plans ROW_NUMBER. What it is depends on the filter that follows: top-N, the first or last row of each key, or without
 * one, a count of rows in the order of time. All of these have the same results, the row and then its number, so a filter
 * can put one operator in the place of another.
 */
public final class Numbering {
    /** The last place of a rank that no filter has limited, and that therefore cannot run. */
    public static final long UNLIMITED = Long.MAX_VALUE;

    private final Shuffle shuffle;
    private final List<Rank.SortKey> order = new ArrayList<>();
    private final boolean newestFirst;

    /** When the key's window closes, if it has one. */
    private final Time closing;

    /** The time that the rows are numbered by, if they are, from the earliest. */
    private final Time ascending;

    /** What a row that is first by arrival has for an event time, if anything. */
    private final Time carried;

    private Numbering(Relation rows, Ordering ordering) {
        shuffle = new Shuffle(rows, ordering.partition());
        Time.Domain time = rows.updating() ? Time.Domain.NONE : ordering.time();
        closing = WindowKeys.among(ordering.partition())
                .filter(window -> !rows.updating() && !window.role().processing())
                .map(window -> window.closing(shuffle))
                .orElse(Time.NONE);
        newestFirst = time != Time.Domain.NONE && !ordering.followsTime();
        ascending = time != Time.Domain.NONE && !newestFirst && !closing.isEvent()
                ? shuffle.time(ordering.order().get(0))
                : Time.NONE;
        carried = ascending.isProcessing() ? Deduplications.eventTimeOf(rows, shuffle) : Time.NONE;
        // Processing time is the order of arrival, which decides anyway.
        for (int i = 0; time != Time.Domain.PROCESSING && i < ordering.order().size(); i++) {
            Ordering.Direction direction = ordering.directions().get(i);
            order.add(new Rank.SortKey(
                    shuffle.field(ordering.order().get(i)), direction.descending(), direction.nullsFirst()));
        }
    }

    /** Adds the number as a last column. */
    public static Relation number(Statement.Site site, Relation rows, Ordering ordering) {
        Numbering numbering = new Numbering(rows, ordering);
        boolean counts = !numbering.ascending.equals(Time.NONE);
        Shuffle shuffle = numbering.shuffle;
        List<Term> carried = shuffle.carry(0, column -> {
            if (counts) {
                return ordering.roleAfter(column);
            }
            return numbering.closing.isEvent() ? column.role().ifBound() : Role.Plain.NONE;
        });
        OperatorPlan operator = counts
                ? new Over(shuffle.keyed(numbering.ascending), false, null, List.of(), List.of(), true)
                : numbering.limited(1, UNLIMITED);
        return Relation.of(
                new Operation(site, operator, List.of(shuffle.shuffled()), List.of(), numbering),
                Terms.concat(carried, List.of(Terms.result(shuffle.width(), Types.BIGINT, "ROW_NUMBER()"))));
    }

    /** Filters any rows. Conditions that limit a ROW_NUMBER become a part of its operator. */
    public static Relation filter(Statement statement, Relation rows, List<Term> conditions) {
        return rows.map(arm -> {
            List<Term> own = Terms.over(conditions, arm.columns());
            Numbering numbering = arm.input() instanceof Operation operation ? operation.numbering() : null;
            return numbering == null ? arm.filter(own) : numbering.limit(statement, arm, own);
        });
    }

    private Flow limit(Statement statement, Flow arm, List<Term> conditions) {
        Expr number = new Expr.Column(shuffle.width(), Types.BIGINT);
        Range places = Range.ALL;
        List<Term> others = new ArrayList<>();
        for (Term condition :
                conditions.stream().flatMap(each -> each.conjuncts().stream()).toList()) {
            Optional<Range> range = Range.of(
                    condition,
                    (left, right) -> left.expr().equals(number)
                                    && right.expr() instanceof Expr.Literal literal
                                    && literal.value() instanceof Long place
                            ? OptionalLong.of(place)
                            : OptionalLong.empty());
            places = places.and(range.orElse(Range.ALL));
            if (range.isEmpty()) {
                others.add(condition);
            }
        }
        if (places.upper() == UNLIMITED) {
            return arm.filter(conditions);
        }
        long first = Math.max(1, places.lower());
        if (places.upper() < first || places.upper() > Rank.MAX_PLACES) {
            throw new QueryException("a top-N keeps places from 1 to " + Rank.MAX_PLACES + ", and this one "
                    + (places.upper() < first ? "none" : "those up to " + places.upper()) + "; change its limit");
        }
        Operation unlimited = (Operation) arm.input();
        Statement.Site site = unlimited.site().statement().equals(statement) ? unlimited.site() : statement.whole();
        return new Flow(
                        new Operation(site, limited(first, places.upper()), unlimited.inputs(), List.of()),
                        arm.steps(),
                        arm.columns())
                .filter(others);
    }

    private OperatorPlan limited(long first, long last) {
        if (last == 1 && !ascending.equals(Time.NONE)) {
            return new Deduplication(
                    shuffle.keyed(ascending.isEvent() ? ascending : carried), ascending.isEvent(), null);
        }
        return new Rank(shuffle.keyed(closing), List.copyOf(order), newestFirst, first, last, true);
    }
}
