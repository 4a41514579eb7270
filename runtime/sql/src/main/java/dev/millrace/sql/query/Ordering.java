package dev.millrace.sql.query;

import dev.millrace.engine.plan.Time;
import dev.millrace.sql.expr.Role;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.expr.Types;
import java.util.List;

/** The PARTITION BY and the ORDER BY of an OVER clause. */
public record Ordering(List<Term> partition, List<Term> order, List<Direction> directions) {

    public Ordering {
        order.forEach(term -> Types.requireOrder(term.type()));
    }

    /** How one expression sorts. */
    public record Direction(boolean descending, boolean nullsFirst) {}

    /** The kind of time that is the whole order, if one is. */
    Time.Domain time() {
        return order.size() == 1 ? order.get(0).role().time() : Time.Domain.NONE;
    }

    boolean followsTime() {
        return time() != Time.Domain.NONE && !directions.get(0).descending();
    }

    /** The role of a column once the rows have been put in this order of time. Other times are then out of order. */
    Role roleAfter(Term column) {
        if (time() == Time.Domain.PROCESSING) {
            return column.role().detached();
        }
        boolean stays = column.role().time() == Time.Domain.PROCESSING
                || column.canonical().equals(order.get(0).canonical());
        return stays ? Role.of(column.role().time()) : Role.Plain.NONE;
    }
}
