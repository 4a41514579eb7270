package dev.millrace.engine.user;

import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import java.util.ArrayList;
import java.util.List;

/** Keeps an operator's results until a {@link Lookahead} has as many as it wants, or they are released. */
public final class HeldRows implements RowConsumer {
    private final Lookahead pipeline;
    private final List<Row> rows = new ArrayList<>();

    private final RowConsumer next;

    public HeldRows(Lookahead pipeline) {
        this(pipeline, pipeline);
    }

    /** @param next passes each row to the pipeline, exactly once */
    public HeldRows(Lookahead pipeline, RowConsumer next) {
        this.next = next;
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
        rows.forEach(next::accept);
        rows.clear();
    }
}
