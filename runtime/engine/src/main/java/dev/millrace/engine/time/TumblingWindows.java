package dev.millrace.engine.time;

import dev.millrace.engine.data.BadRowException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Maps instants to fixed windows. Threads may share an instance. */
public final class TumblingWindows {

    /** Leaves room for a window's size and a zone's offset, so that no arithmetic here overflows. */
    private static final long MAX_MILLIS = Long.MAX_VALUE / 4;

    private final long size;
    private final long offset;
    private final ZoneId zone;

    /** Rows come roughly in order, so most fall in the window of the row before. A race only costs a lookup. */
    private Window recent = new Window(0, 0);

    private record Window(long start, long end) {}

    /** @param zone the windows are aligned to its clocks, and so are longer or shorter when those change */
    public TumblingWindows(long sizeMillis, long offsetMillis, ZoneId zone) {
        size = sizeMillis;
        offset = Math.floorMod(offsetMillis, size);
        this.zone = zone.normalized();
    }

    /** The first millisecond of the window that holds the instant. */
    public long start(long millis) {
        return windowOf(millis).start();
    }

    /** The first millisecond after the window that begins at, or holds, the instant. */
    public long end(long start) {
        return windowOf(start).end();
    }

    /** The instant at which the zone's clocks show some milliseconds less than at the given one. */
    long before(long millis, long distance) {
        return zone instanceof ZoneOffset ? millis - distance : instantOf(millis + shiftAt(millis) - distance);
    }

    private long shiftAt(long millis) {
        return zone.getRules().getOffset(Instant.ofEpochMilli(millis)).getTotalSeconds() * 1000L;
    }

    private Window windowOf(long millis) {
        Window window = recent;
        if (millis < window.start() || millis >= window.end()) {
            window = locate(millis);
            recent = window;
        }
        return window;
    }

    private Window locate(long millis) {
        if (millis > MAX_MILLIS || millis < -MAX_MILLIS) {
            throw new BadRowException("the event time is too far from 1970 to have a window");
        }
        if (zone instanceof ZoneOffset fixed) {
            long shift = fixed.getTotalSeconds() * 1000L;
            long start = floor(millis + shift) - shift;
            return new Window(start, start + size);
        }
        long local = floor(millis + shiftAt(millis));
        // A boundary in an hour that the clocks skip or repeat may lie on the other side of the instant.
        while (instantOf(local) > millis) {
            local -= size;
        }
        while (instantOf(local + size) <= millis) {
            local += size;
        }
        return new Window(instantOf(local), instantOf(local + size));
    }

    private long floor(long local) {
        return local - Math.floorMod(local - offset, size);
    }

    private long instantOf(long local) {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(local), ZoneOffset.UTC)
                .atZone(zone)
                .toInstant()
                .toEpochMilli();
    }
}
