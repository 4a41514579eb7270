package dev.millrace.engine.operator;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.OperatorPlan;
import dev.millrace.engine.reject.Rejections;
import dev.millrace.engine.reject.RowPrinter;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameEntries;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Where a stateful task reports the rows that it leaves out. What is left out never depends on what becomes of the
 * report, so a replay, which reports nothing, comes to the same state under any budget.
 */
public final class Rejects {
    private final Rejections listener;
    private final RejectedRows json;
    private long unreported;
    private boolean muted;

    public Rejects(OperatorPlan plan, Function<List<Field>, RowPrinter> printers, Rejections listener) {
        this.listener = listener;
        json = new RejectedRows(plan, printers);
    }

    /** Counts rows of the input, before they are applied. */
    public void read(long rows) {
        unreported += rows;
    }

    public void flush() {
        if (!muted) {
            listener.read(unreported);
        }
        unreported = 0;
    }

    /** Call right after a flush. */
    public void setMuted(boolean muted) {
        this.muted = muted;
    }

    /** The entry that begins at the offset has been left out, and the state is as it was. */
    public void badEntry(BadRowException cause, Frame frame, int start) {
        FrameEntries entry = entryAt(frame, start);
        report(cause, json.rows(frame, entry), () -> json.entry(frame, entry));
    }

    public void badTimer(BadRowException cause, byte[] key) {
        report(cause, 1, () -> json.key(key));
    }

    /** @param result shaped like the operator's results */
    public void badResult(BadRowException cause, Row result) {
        report(cause, 1, () -> json.result(result));
    }

    /**
     * The row that this one takes back failed likewise, and was reported then. If no row ever has, then the code does not
     * always give the same answer, and that must not pass in silence.
     */
    public void badRetraction(BadRowException cause, Row result) {
        if (!listener.hasPassedAny()) {
            badResult(cause, result);
        }
    }

    private void report(BadRowException cause, long rows, Supplier<byte[]> row) {
        if (!muted) {
            flush();
            listener.bad(cause, rows, row);
        }
    }

    /** The entry that begins at the offset is late. */
    public void lateEntry(Frame frame, int start) {
        if (!muted && listener.keepsLateRows()) {
            listener.late(json.entry(frame, entryAt(frame, start)));
        }
    }

    private static FrameEntries entryAt(Frame frame, int start) {
        FrameEntries entry = new FrameEntries(frame);
        entry.seek(start);
        entry.next();
        return entry;
    }
}
