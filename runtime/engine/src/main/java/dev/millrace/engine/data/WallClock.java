package dev.millrace.engine.data;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Converts between instants and a zone's local time, both as milliseconds since 1970. It remembers the period between
 * two changes of the clocks, so it belongs to one thread.
 */
public final class WallClock {
    /** More than any change of the clocks, so that a local time this far inside a period has one meaning. */
    private static final long MARGIN = Duration.ofDays(2).toMillis();

    private final ZoneRules rules;
    private long from;
    private long until;
    private long offset;

    public WallClock(ZoneId zone) {
        rules = zone.getRules();
        enter(0);
    }

    public long toLocal(long instant) {
        if (instant < from || instant >= until) {
            enter(instant);
        }
        return instant + offset;
    }

    /** A time that the clocks skip moves forward by the gap's length; one that they repeat means the earlier. */
    public long toInstant(long local) {
        long instant = local - offset;
        if (instant >= from + MARGIN && instant < until - MARGIN) {
            return instant;
        }
        // For a skipped or repeated time, this is the offset before the change.
        ZoneOffset applying =
                rules.getOffset(LocalDateTime.ofEpochSecond(Math.floorDiv(local, 1000), 0, ZoneOffset.UTC));
        instant = local - applying.getTotalSeconds() * 1000L;
        if (instant < from || instant >= until) {
            enter(instant);
        }
        return instant;
    }

    private void enter(long millis) {
        Instant instant = Instant.ofEpochMilli(millis);
        ZoneOffsetTransition previous = rules.previousTransition(instant.plusMillis(1));
        ZoneOffsetTransition next = rules.nextTransition(instant);
        from = previous == null ? Long.MIN_VALUE : previous.toEpochSecond() * 1000;
        until = next == null ? Long.MAX_VALUE : next.toEpochSecond() * 1000;
        offset = rules.getOffset(instant).getTotalSeconds() * 1000L;
    }
}
