package dev.millrace.engine.task;

import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.operator.Draft;
import dev.millrace.engine.operator.Outlet;
import java.util.Arrays;

/** Holds back what a pipeline makes of one row until all of it is known to be good. */
final class AllOrNothing {
    /** A row that makes more is run twice: once to check it, and once to write it. */
    static final int MAX_HELD_BYTES = 8 << 20;

    private static final int KEPT_DRAFTS = 256;

    private Draft[] drafts = new Draft[0];
    private Outlet[] outlets = new Outlet[0];
    private int size;
    private long bytes;
    private boolean passing;

    /** Returns what the pipeline is to be given in place of the outlet. */
    RowConsumer before(Outlet outlet) {
        return row -> {
            if (passing) {
                outlet.accept(row);
            } else {
                hold(outlet, row);
            }
        };
    }

    private void hold(Outlet outlet, Row row) {
        if (bytes > MAX_HELD_BYTES) {
            clearDrafts();
        }
        if (size == drafts.length) {
            grow();
        }
        Draft draft = drafts[size];
        outlets[size++] = outlet;
        draft.setRetraction(row.isRetraction());
        outlet.draft(row, draft);
        bytes += draft.bytes();
    }

    private void grow() {
        drafts = Arrays.copyOf(drafts, Math.max(2, 2 * size));
        outlets = Arrays.copyOf(outlets, drafts.length);
        for (int i = size; i < drafts.length; i++) {
            drafts[i] = new Draft();
        }
    }

    /** @throws BadRowException if the row is bad, and then nothing has been written */
    void run(RowConsumer pipeline, Row row) {
        try {
            pipeline.accept(row);
            if (bytes > MAX_HELD_BYTES) {
                passing = true;
                pipeline.accept(row);
                return;
            }
            for (int i = 0; i < size; i++) {
                outlets[i].write(drafts[i]);
            }
        } finally {
            passing = false;
            bytes = 0;
            clearDrafts();
        }
    }

    private void clearDrafts() {
        for (int i = 0; i < size; i++) {
            drafts[i].clear();
        }
        size = 0;
        if (drafts.length > KEPT_DRAFTS) {
            drafts = Arrays.copyOf(drafts, KEPT_DRAFTS);
            outlets = Arrays.copyOf(outlets, KEPT_DRAFTS);
        }
    }
}
