package dev.millrace.sql.query;

import dev.millrace.engine.plan.Deduplication;
import dev.millrace.engine.plan.Time;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Term;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the operators that keep the first row to arrive of each key. */
public final class Deduplications {
    private Deduplications() {}

    /** A {@code deduplicate} step. */
    public static Relation first(Statement.Site site, Relation rows, List<Term> keys, @Nullable Duration within) {
        rows.requireInsertsOnly("deduplicate");
        Shuffle shuffle = new Shuffle(rows, keys);
        Time time = within == null ? eventTimeOf(rows, shuffle) : shuffle.time(timeOf(rows));
        List<Term> carried = shuffle.carry(0, column -> column.role().detached());
        Deduplication operator =
                new Deduplication(shuffle.keyed(time), false, within == null ? null : within.toMillis());
        return Relation.of(new Operation(site, operator, List.of(shuffle.shuffled()), List.of()), carried);
    }

    /** SELECT DISTINCT over rows that are only inserted, which need no updates. */
    static Relation distinct(Statement.Site site, Relation rows) {
        return first(site, rows, rows.columns(), null);
    }

    /** An operator that needs no time must still hear of the watermark ahead of a late row, to tell the windows after it. */
    static Time eventTimeOf(Relation rows, Shuffle shuffle) {
        return rows.columns().stream()
                .filter(column -> column.role().time() == Time.Domain.EVENT)
                .findFirst()
                .map(shuffle::time)
                .orElse(Time.NONE);
    }

    private static Term timeOf(Relation rows) {
        return Stream.of(Time.Domain.EVENT, Time.Domain.PROCESSING)
                .flatMap(domain ->
                        rows.columns().stream().filter(column -> column.role().time() == domain))
                .findFirst()
                .orElseThrow(
                        () -> new QueryException(
                                "within needs a time, and the input has no watermark column; give its source a watermark and select that column, or use ttl in place of within"));
    }
}
