package dev.millrace.sql.query;

import static dev.millrace.sql.expr.Types.TIMESTAMP;

import dev.millrace.engine.plan.EventTime;
import dev.millrace.engine.plan.Tumble;
import dev.millrace.engine.time.TumblingWindows;
import dev.millrace.sql.expr.Call;
import dev.millrace.sql.expr.Evaluation;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.function.Arguments;
import dev.millrace.sql.function.ScalarFunction;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/**
 * The columns that TUMBLE adds. They are ordinary functions of the event time, until a GROUP BY has both bounds among its
 * keys: then the engine keeps the windows, and closes them by the watermark.
 */
public final class Windows {
    /** Each takes the event time, the size and the offset. */
    public static final ScalarFunction START = column("window_start", arguments -> bound("start", arguments));

    public static final ScalarFunction END = column("window_end", arguments -> bound("end", arguments));
    public static final ScalarFunction LAST = column("window_time", arguments -> last(bound("end", arguments)));
    public static final List<ScalarFunction> COLUMNS = List.of(START, END, LAST);

    private static final long DAY = Duration.ofDays(1).toMillis();

    private Windows() {}

    /** The windows that a GROUP BY names by their start and their end. */
    record Bounds(Expr.Column time, Tumble shape) {
        int timeColumn() {
            return time.index();
        }

        Tumble over(int timeField) {
            return new Tumble(timeField, shape.sizeMillis(), shape.offsetMillis(), shape.zone());
        }

        boolean determines(Term key) {
            return List.of(start(), end(), last(end())).contains(key.expr());
        }

        /** A key that the window determines, read from a result that has the bounds from the given field on. */
        Term fromResult(Term key, int startField) {
            int field = key.expr().equals(start()) ? startField : startField + 1;
            Term bound = Term.column(field, TIMESTAMP, key.text(), "result " + field);
            return key.expr().equals(last(end()))
                    ? Term.call(last(bound.expr()), key.text(), LAST.name(), List.of(bound))
                    : bound;
        }

        private Expr start() {
            return bound("start", time, shape);
        }

        private Expr end() {
            return bound("end", time, shape);
        }
    }

    /** Windows close by the watermark, so they must be over the very column that it follows. */
    public static void requireEventTime(Flow rows, Term time) {
        if (!(rows.input() instanceof Table table)) {
            throw new QueryException("TUMBLE is not supported over the result of a GROUP BY");
        }
        EventTime eventTime = table.eventTime();
        if (eventTime == null) {
            throw new QueryException("TUMBLE needs a watermark, and the source " + table.name()
                    + " has none; give it one, such as watermark: {column: " + time.text() + ", delay: 5s}");
        }
        if (!time.expr().equals(new Expr.Column(eventTime.column(), TIMESTAMP))) {
            throw new QueryException("the DESCRIPTOR of TUMBLE must be "
                    + table.columns().get(eventTime.column()).name() + ", the watermark column of " + table.name()
                    + ", unchanged");
        }
    }

    static Optional<Bounds> boundsAmong(List<Term> keys) {
        List<Expr> exprs = keys.stream().map(Term::expr).toList();
        for (Expr key : exprs) {
            if (key instanceof Call call
                    && call.evaluation() instanceof Evaluation.Method method
                    && method.owner() == TumblingWindows.class) {
                Bounds bounds = new Bounds((Expr.Column) call.operands().get(0), (Tumble)
                        method.settings().get(0));
                if (exprs.contains(bounds.start()) && exprs.contains(bounds.end())) {
                    return Optional.of(bounds);
                }
            }
        }
        return Optional.empty();
    }

    private static ScalarFunction column(String name, ScalarFunction.Binder binder) {
        return ScalarFunction.define(name, "TUMBLE", "").binds(3, 3, binder);
    }

    private static Expr bound(String which, Arguments arguments) {
        if (!arguments.get(0).type().equals(TIMESTAMP)) {
            throw new QueryException("the DESCRIPTOR of TUMBLE must be a TIMESTAMP, the source's watermark column");
        }
        long size = ((Expr.Interval) arguments.get(1)).millis();
        long offset = Math.floorMod(((Expr.Interval) arguments.get(2)).millis(), size);
        return bound(
                which,
                arguments.get(0),
                new Tumble(0, size, offset, size % DAY == 0 ? arguments.zone() : ZoneOffset.UTC));
    }

    private static Expr bound(String which, Expr time, Tumble shape) {
        return Call.method(TIMESTAMP, TumblingWindows.class, which, List.of(time), shape);
    }

    private static Expr last(Expr end) {
        return Call.operator(TIMESTAMP, "%s - 1L", end);
    }
}
