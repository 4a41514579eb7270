package dev.millrace.api;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;

/** A moment at which a processor wants to be called. Its time is cut to whole milliseconds. */
public record Timer(Domain domain, Instant time) {
    /** The kinds of time. */
    public enum Domain {
        /** The timer fires when the watermark reaches it. */
        EVENT_TIME,
        /** The timer fires when the clock has passed it. */
        PROCESSING_TIME
    }

    public Timer {
        Objects.requireNonNull(domain, "domain");
        time = time.truncatedTo(ChronoUnit.MILLIS);
    }

    public static Timer eventTime(Instant time) {
        return new Timer(Domain.EVENT_TIME, time);
    }

    public static Timer processingTime(Instant time) {
        return new Timer(Domain.PROCESSING_TIME, time);
    }
}
