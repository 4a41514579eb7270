package dev.millrace.sql.runtime;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Window;
import dev.millrace.engine.time.Slices;

/** The start and the end of each fixed window that holds a time. */
public final class WindowsOf implements Expansion {
    private final Slices slices;
    private long time;
    private long end;

    public WindowsOf(Window.Fixed window) {
        slices = new Slices(window);
    }

    @Override
    public void start(Row operands) {
        if (operands.isNull(0)) {
            throw new BadRowException("the time of a window is NULL");
        }
        time = operands.getLong(0);
        end = time;
    }

    @Override
    public boolean next(Row element) {
        end = slices.end(end);
        element.setLong(0, slices.windowStart(end));
        element.setLong(1, end);
        return element.getLong(0) <= time;
    }
}
