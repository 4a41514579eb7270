package dev.millrace.crd.job;

import org.jspecify.annotations.Nullable;

/**
 * What becomes of input that cannot be processed.
 *
 * @param maxBadRecords per partition and window
 * @param window in records
 */
public record ErrorPolicy(
        long maxBadRecords,
        long window,
        @Nullable String deadLetterTopic,
        @Nullable String lateTopic,
        OutOfRange onOffsetOutOfRange) {
    public static final long UNLIMITED = Long.MAX_VALUE;

    /** Where a source goes on when its partition lacks the offset that is next. */
    public enum OutOfRange {
        PAUSE,
        EARLIEST,
        LATEST
    }
}
