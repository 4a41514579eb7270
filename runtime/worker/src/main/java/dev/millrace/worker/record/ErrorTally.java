package dev.millrace.worker.record;

/**
 * What a task has set aside, committed with its offset.
 *
 * @param skipped offsets that were passed over because the partition no longer had them
 * @param blocked whether the task has stopped at a bad record
 * @param pardoned whether that record is to be let through
 */
public record ErrorTally(long bad, long skipped, boolean blocked, boolean pardoned) {
    public static final ErrorTally NONE = new ErrorTally(0, 0, false, false);

    public ErrorTally skipping(long offsets) {
        return new ErrorTally(bad, skipped + offsets, blocked, pardoned);
    }

    /** Lets the record through that the task has stopped at, if it has. */
    public ErrorTally pardon() {
        return new ErrorTally(bad, skipped, blocked, blocked);
    }

    /** What a task starts with that goes on elsewhere in its input, or in a new run. */
    public ErrorTally totalsOnly() {
        return new ErrorTally(bad, skipped, false, false);
    }

    public ErrorTally withBad(long total) {
        return new ErrorTally(total, skipped, blocked, pardoned);
    }
}
