package dev.millrace.crd.job;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A topic that the SQL reads as a table.
 *
 * @param endingOffsets the first offsets that are not read; null for a source without an end
 * @param consumerGroup a group that also receives the committed offsets
 * @param maxRecordsPerSecond over all partitions
 */
public record Source(
        String name,
        String topic,
        Format format,
        OffsetChoice startingOffsets,
        @Nullable OffsetChoice endingOffsets,
        @Nullable String consumerGroup,
        @Nullable Integer maxPartitions,
        @Nullable Integer maxRecordsPerSecond,
        List<Column> columns,
        @Nullable Watermark watermark) {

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
