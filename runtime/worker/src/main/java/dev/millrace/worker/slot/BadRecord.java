package dev.millrace.worker.slot;

import dev.millrace.crd.job.Problem;
import dev.millrace.crd.protocol.TaskReport;

/** A task has met one bad record too many. The batch is spoilt, since a stateful task is then in the middle of its work. */
final class BadRecord extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Stop stop;

    /**
     * Where a partition has to stop, and why.
     *
     * @param offset the first that must not be processed
     * @param steps the most that a stateful task may have done
     * @param found has the last offset that may have a part in the failure
     */
    record Stop(int partition, long offset, long steps, TaskReport.BadRecord found, Problem problem) {}

    BadRecord(Stop stop) {
        super(stop.problem().message(), null, false, false);
        this.stop = stop;
    }

    Stop stop() {
        return stop;
    }
}
