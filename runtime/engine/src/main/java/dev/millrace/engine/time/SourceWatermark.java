package dev.millrace.engine.time;

import dev.millrace.engine.plan.EventTime;
import java.time.InstantSource;

/** Derives one partition's watermark from its rows: the highest time, less the delay. */
public final class SourceWatermark {
    private final long delay;
    private final long maxFutureSkew;
    private final InstantSource clock;
    private long watermark;
    private long futureRows;

    /** Times up to here are known not to be too far ahead, so only a later one costs a look at the clock. */
    private long horizon = Long.MIN_VALUE;

    public SourceWatermark(EventTime time, InstantSource clock, long watermark, long futureRows) {
        this.delay = time.delay().toMillis();
        this.maxFutureSkew = time.maxFutureSkew().toMillis();
        this.clock = clock;
        this.watermark = watermark;
        this.futureRows = futureRows;
    }

    /** Takes a row's time, and returns the watermark after it. */
    public long observe(long time) {
        if (time > horizon) {
            horizon = Watermarks.plus(clock.millis(), maxFutureSkew);
            if (time > horizon) {
                futureRows++;
                return watermark;
            }
        }
        watermark = Math.max(watermark, Watermarks.plus(time, -delay));
        return watermark;
    }

    public long futureRows() {
        return futureRows;
    }
}
