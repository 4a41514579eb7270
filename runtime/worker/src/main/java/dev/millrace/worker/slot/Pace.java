package dev.millrace.worker.slot;

import org.jspecify.annotations.Nullable;

/** One partition's even share of {@code maxRecordsPerSecond}. */
final class Pace {
    /** Covers the longest that a slot sleeps between two looks at its input. */
    private static final double BURST_SECONDS = 0.25;

    private final @Nullable Integer perSecond;
    private double allowance;
    private long refilledAt;

    /** @param perSecond over all partitions; null for no limit */
    Pace(@Nullable Integer perSecond, long now) {
        this.perSecond = perSecond;
        this.refilledAt = now;
        this.allowance = perSecond == null ? Double.POSITIVE_INFINITY : 0;
    }

    void refill(long now, int partitions) {
        if (perSecond != null) {
            double share = (double) perSecond / partitions;
            allowance = Math.min(1 + share * BURST_SECONDS, allowance + share * Math.max(0, now - refilledAt) / 1000);
            refilledAt = now;
        }
    }

    /** How many records may be taken now. */
    int allowed() {
        return (int) allowance;
    }

    void spend(int records) {
        allowance -= records;
    }
}
