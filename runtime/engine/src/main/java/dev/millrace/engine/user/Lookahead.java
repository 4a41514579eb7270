package dev.millrace.engine.user;

import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import java.util.List;

/** A pipeline that does its work sooner if it sees rows before it must take them. */
public interface Lookahead extends RowConsumer {
    /** How many rows it likes to see at once. */
    int rowsWanted();

    /** Shows the rows that {@link #accept} gets next, in order. It writes nothing, and no row fails here. */
    void prepare(List<Row> rows);
}
