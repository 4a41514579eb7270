package dev.millrace.sql.expr;

import dev.millrace.engine.plan.Time;
import dev.millrace.engine.plan.Window;
import org.jspecify.annotations.Nullable;

/** What a column means to the operators after it, beyond its value. Only a column that is passed on unchanged keeps it. */
public sealed interface Role {

    /** The roles that need no more words. */
    enum Plain implements Role {
        NONE,
        /** The watermark follows it. */
        EVENT_TIME,
        PROCESSING_TIME
    }

    /** The columns that a window adds. */
    enum Part {
        START,
        END,
        /** The last millisecond, which is a time for further windows. */
        TIME
    }

    /**
     * A column that a window added.
     *
     * @param origin null once the rows have passed a stateful operator, and have nothing but their bounds
     */
    record Bound(
            Part part,
            Window window,
            boolean processing,
            @Nullable Origin origin) implements Role {}

    /**
     * Where fixed windows came from, so that an aggregate can keep them itself.
     *
     * @param expansion the step that repeats each row for its windows; null for TUMBLE
     */
    record Origin(Term time, @Nullable Integer expansion) {}

    /** The kind of time that the column is. */
    default Time.Domain time() {
        if (this instanceof Bound bound && bound.part() == Part.TIME) {
            return bound.processing() ? Time.Domain.PROCESSING : Time.Domain.EVENT;
        }
        if (this == Plain.EVENT_TIME) {
            return Time.Domain.EVENT;
        }
        return this == Plain.PROCESSING_TIME ? Time.Domain.PROCESSING : Time.Domain.NONE;
    }

    /** The role behind an operator that passes its rows on at once. */
    default Role detached() {
        return this instanceof Bound bound ? new Bound(bound.part(), bound.window(), bound.processing(), null) : this;
    }

    /** The role behind an operator that holds its rows until their window closes. */
    default Role ifBound() {
        return this instanceof Bound ? detached() : Plain.NONE;
    }

    /** The role of a column that is this in one arm of a UNION, and the other in another. */
    default Role union(Role other) {
        if (!detached().equals(other.detached())) {
            return time() == other.time() ? of(time()) : Plain.NONE;
        }
        return other instanceof Bound bound && bound.origin() == null ? other : this;
    }

    static Role of(Time.Domain time) {
        return switch (time) {
            case NONE -> Plain.NONE;
            case EVENT -> Plain.EVENT_TIME;
            case PROCESSING -> Plain.PROCESSING_TIME;
        };
    }
}
