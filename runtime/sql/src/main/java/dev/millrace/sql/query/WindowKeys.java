package dev.millrace.sql.query;

import dev.millrace.engine.plan.Time;
import dev.millrace.sql.expr.Role;
import dev.millrace.sql.expr.Term;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The start and the end of one window of event time or processing time, among the keys of an operator. */
record WindowKeys(Term start, Term end, Role.Bound role) {

    static Optional<WindowKeys> among(List<Term> keys) {
        for (Term end : keys) {
            if (end.role() instanceof Role.Bound bound && bound.part() == Role.Part.END) {
                WindowKeys window = new WindowKeys(end, end, bound);
                Optional<Term> start = keys.stream()
                        .filter(key -> window.partOf(key) == Role.Part.START)
                        .findFirst();
                if (start.isPresent()) {
                    return Optional.of(new WindowKeys(start.get(), end, bound));
                }
            }
        }
        return Optional.empty();
    }

    /** Which of the window's columns a key is, if any. */
    Role.@Nullable Part partOf(Term key) {
        return key.role() instanceof Role.Bound bound
                        && bound.window().equals(role.window())
                        && bound.processing() == role.processing()
                ? bound.part()
                : null;
    }

    /** The time at which the window closes, for rows that carry their bounds. */
    Time closing(Shuffle shuffle) {
        return Time.event(shuffle.field(Terms.lastMillisecond(end)));
    }
}
