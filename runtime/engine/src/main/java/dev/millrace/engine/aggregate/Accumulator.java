package dev.millrace.engine.aggregate;

import dev.millrace.engine.data.Row;

/** Keeps one call's part of a {@link Group}. A sign is 1 to add, or -1 to take out what was added before. */
sealed interface Accumulator permits Counter, Distinct, DoubleSum, ExactSum, Extreme, Sequence, WideDecimalSum {

    /**
     * Adds the argument of a row, which is not NULL.
     *
     * @param order rises from row to row
     */
    void add(Group group, Row row, long order, int sign);

    /** Adds a partial aggregate that has values of the argument. Only combinable calls get one. */
    default void add(Group group, Partial partial) {
        throw new IllegalStateException(getClass().getSimpleName() + " takes no partial aggregates");
    }

    /** Puts its part of a group that is not retractable into a partial aggregate. Only combinable calls are asked. */
    default void export(Group group, Partial into) {
        throw new IllegalStateException(getClass().getSimpleName() + " makes no partial aggregates");
    }

    /** @param from is not retractable, and has not changed if it is taken out again */
    void merge(Group from, Group into, int sign);

    /** @throws BadRowException if the result does not fit its type */
    void result(Group group, Row out, int field);
}
