package dev.millrace.worker.record;

/**
 * What a task has set aside, committed with its offset.
 *
 * @param skipped offsets that were passed over because the partition no longer had them
 * @param blocked whether the task has stopped at a bad record
 * @param blockedAt the last offset that may have a part in that record, which behind a shuffle can be a result of many
 * @param pardons how many bad records may pass outside the budget, until the task is beyond {@code blockedAt}. A shuffle's
 *     record may hold several, and none of them passes before all can
 */
public record ErrorTally(long bad, long skipped, Window window, boolean blocked, long blockedAt, long pardons) {
    public static final ErrorTally NONE = new ErrorTally(0, 0, Window.NONE, false, 0, 0);

    /**
     * The open window of the error budget.
     *
     * @param restartNonce the spec's, when it was written; under another it is void
     */
    public record Window(long restartNonce, long records, long bad) {
        public static final Window NONE = new Window(0, 0, 0);
    }

    public ErrorTally withBad(long count) {
        return new ErrorTally(count, skipped, window, blocked, blockedAt, pardons);
    }

    public ErrorTally skipping(long offsets) {
        return new ErrorTally(bad, skipped + offsets, window, blocked, blockedAt, pardons);
    }

    /** Lets the record through that the task has stopped at, if it has. Doing so twice lets no more through. */
    public ErrorTally pardon() {
        return blocked ? new ErrorTally(bad, skipped, window, false, blockedAt, pardons + 1) : this;
    }

    /** What a task starts with that goes on elsewhere in its input, or in a new run. */
    public ErrorTally totalsOnly() {
        return NONE.withBad(bad).skipping(skipped);
    }
}
