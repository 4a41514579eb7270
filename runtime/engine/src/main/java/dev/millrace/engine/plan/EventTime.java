package dev.millrace.engine.plan;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a source derives its watermark from a TIMESTAMP column.
 *
 * @param idleAfter null if a partition is never idle
 */
public record EventTime(
        int column, Duration delay, @Nullable Duration idleAfter, Duration maxFutureSkew) {}
