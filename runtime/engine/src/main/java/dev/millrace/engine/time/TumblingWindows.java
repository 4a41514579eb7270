package dev.millrace.engine.time;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.plan.Tumble;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Maps instants to fixed windows. Threads may share an instance. */
public final class TumblingWindows {
    private static final long DAY = Duration.ofDays(1).toMillis();

    /** Leaves room for a window's size and a zone's offset, so that no arithmetic here overflows. */
    private static final long MAX_MILLIS = Long.MAX_VALUE / 4;

    private final long size;
    private final long offset;
    private final ZoneId zone;

    /** Rows come roughly in order, so most fall in the window of the row before. A race only costs a lookup. */
    private Window recent = new Window(0, 0);

    private record Window(long start, long end) {}

    public TumblingWindows(Tumble tumble) {
        size = tumble.sizeMillis();
        offset = Math.floorMod(tumble.offsetMillis(), size);
        zone = size % DAY == 0 ? tumble.zone() : ZoneOffset.UTC;
    }

    /** The first millisecond of the window that holds the instant. */
    public long start(long millis) {
        return windowOf(millis).start();
    }

    /** The first millisecond after the window that begins at, or holds, the instant. */
    public long end(long start) {
        return windowOf(start).end();
    }

    /** The same text for any two instances with the same settings. It is stored, so it must not change. */
    public String describe() {
        return "windows of " + size + " ms from " + offset + " in " + zone.normalized();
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
        long shift = zone.getRules().getOffset(Instant.ofEpochMilli(millis)).getTotalSeconds() * 1000L;
        long local = floor(millis + shift);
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
