package dev.millrace.worker.slot;

/** When to try again: twice as late after each failure, up to a cap. */
public final class Backoff {
    private static final long FIRST_MILLIS = 500;
    private static final long CAP_MILLIS = 10_000;

    private long delay;
    private long retryAt = Long.MIN_VALUE;

    /** Returns the delay in milliseconds. */
    public long fail(long now) {
        delay = Math.min(CAP_MILLIS, Math.max(FIRST_MILLIS, delay * 2));
        retryAt = now + delay;
        return delay;
    }

    void succeed() {
        delay = 0;
    }

    boolean allows(long now) {
        return now >= retryAt;
    }
}
