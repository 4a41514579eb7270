package dev.millrace.engine.user;

import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import java.util.ArrayList;
import java.util.List;

/** Keeps an operator's results until a {@link Lookahead} has as many as it wants, or they are released. */
public final class HeldRows implements RowConsumer {
    private final Lookahead pipeline;
    private final List<Row> rows = new ArrayList<>();

    public HeldRows(Lookahead pipeline) {
        this.pipeline = pipeline;
    }

    @Override
    public void accept(Row row) {
        rows.add(row.copy());
        if (rows.size() >= pipeline.rowsWanted()) {
            release();
        }
    }

    public void release() {
        pipeline.prepare(rows);
        rows.forEach(pipeline::accept);
        rows.clear();
    }
}
