package dev.millrace.engine.time;

import dev.millrace.engine.plan.Window;

/**
 * Cuts time where fixed windows end. A window ends where each slice does, and is made of whole slices if its size is a
 * multiple of its step.
 */
public final class Slices {
    private final Window.Fixed window;
    private final TumblingWindows slices;

    /** Where cumulative windows begin anew. */
    private final TumblingWindows periods;

    public Slices(Window.Fixed window) {
        this.window = window;
        // HOP's offset places its starts, so the ends lie a size later.
        long offset = window.offsetMillis() + window.sizeMillis() % window.stepMillis();
        slices = new TumblingWindows(window.stepMillis(), offset, window.zone());
        periods = new TumblingWindows(window.sizeMillis(), window.offsetMillis(), window.zone());
    }

    /** The first millisecond of the slice that holds the instant. */
    public long start(long millis) {
        return slices.start(millis);
    }

    /** The first end of a window after the instant. */
    public long end(long millis) {
        return slices.end(millis);
    }

    /** The start of the window that has this end. */
    public long windowStart(long end) {
        return window.cumulative() || window.tumbles()
                ? periods.start(end - 1)
                : slices.before(end, window.sizeMillis());
    }
}
