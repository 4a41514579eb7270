package dev.millrace.crd.job;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A topic that the SQL reads as a table. */
public record Source(
        String name,
        String topic,
        Format format,
        StartingOffsets startingOffsets,
        @Nullable Integer maxPartitions,
        List<Column> columns,
        @Nullable Watermark watermark) {

    /** Where the job's first start reads from. */
    public enum StartingOffsets {
        EARLIEST,
        LATEST
    }

    /** What a timestamp written as a number counts. */
    public enum Unit {
        SECONDS,
        MILLIS,
        MICROS,
        NANOS
    }

    /**
     * @param type as the user wrote it; the planner parses it
     * @param proctime whether it holds the time of processing, and no part of the record
     */
    public record Column(
            String name,
            String type,
            @Nullable Unit unit,
            @Nullable String pattern,
            boolean proctime) {}

    /** @param idleAfter null for {@code never} */
    public record Watermark(
            String column, Duration delay, @Nullable Duration idleAfter, Duration maxFutureSkew) {}
}
