package dev.millrace.crd.protocol;

import org.jspecify.annotations.Nullable;

/**
 * How hard one slot works. Counts are of the batches with input that it has committed since it started.
 *
 * @param busy the share of the last few seconds that it did not spend waiting, from 0 to 1
 * @param sizeStreak how many batches in a row, up to the last, size has ended
 * @param last null before the first
 */
public record SlotLoad(
        double busy,
        long endedByTime,
        long endedBySize,
        long sizeStreak,
        @Nullable LastBatch last) {
    public static final SlotLoad NONE = new SlotLoad(0, 0, 0, 0, null);

    /**
     * @param committedAt epoch milliseconds
     * @param rows the records that it read
     */
    public record LastBatch(long committedAt, long rows, long bytes, long millis) {}
}
