package dev.millrace.worker.slot;

import dev.millrace.crd.job.Problem;

/** A task failed on its input. The batch is spoilt, since the task may have written part of what the record causes. */
final class BadRecord extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Stop stop;

    /**
     * Where a partition has to stop, and why.
     *
     * @param offset the first that must not be processed
     */
    record Stop(int partition, long offset, Problem problem) {}

    BadRecord(Stop stop) {
        super(stop.problem().message(), null, false, false);
        this.stop = stop;
    }

    Stop stop() {
        return stop;
    }
}
