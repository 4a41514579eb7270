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
    record Stop(int partition, long offset, long steps, TaskReport.BadRecord found, Problem problem) {
        /** Only the last record's steps are limited: code that is not deterministic may need more for the others than it did. */
        boolean allowsStep(long nextOffset, long stepsDone) {
            return nextOffset < offset || stepsDone < steps;
        }

        /** Another owner can get past a bad result, if its batch ends elsewhere. */
        boolean isPassedAt(long committedOffset, long committedSteps) {
            return committedOffset > offset || (committedOffset == offset && committedSteps > steps);
        }
    }

    BadRecord(Stop stop) {
        super(stop.problem().message(), null, false, false);
        this.stop = stop;
    }

    Stop stop() {
        return stop;
    }
}
