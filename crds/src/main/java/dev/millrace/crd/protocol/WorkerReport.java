package dev.millrace.crd.protocol;

import dev.millrace.crd.job.Problem;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One worker's view of the job. Times are epoch milliseconds.
 *
 * @param stages every stage of the plan, whether or not this worker has a slot of it
 * @param completed whether an AvailableNow pass, or the whole of bounded sources, has gone through every stage, on all workers
 * @param problem what keeps this worker from making progress; if its reason {@linkplain Reason#pauses() pauses}, the
 *     worker has committed what it could and waits to be stopped
 * @param checkpointFailure why the latest upload or clean-up failed, until one succeeds
 * @param refreshFailure why a lookup table still has its old rows, until a refresh succeeds
 * @param draining whether an errand has the sources held
 * @param retired whether the worker has no part in the job as it is now: an errand has ended its run, or the job's
 *     record is for another spec. It has no slots, and takes the job up once a {@link Errand#PREPARE} of its spec succeeds
 */
public record WorkerReport(
        List<StageReport> stages,
        boolean completed,
        @Nullable Problem problem,
        @Nullable String checkpointFailure,
        @Nullable String refreshFailure,
        boolean draining,
        boolean retired,
        LatencyReport latencies) {
    public static final WorkerReport RETIRED =
            new WorkerReport(List.of(), false, null, null, null, false, true, LatencyReport.NONE);

    /** A worker of an earlier release reports no latencies. */
    public WorkerReport {
        latencies = Objects.requireNonNullElse(latencies, LatencyReport.NONE);
    }

    /** The report of a worker that has no slots yet. */
    public static WorkerReport notStarted(@Nullable Problem problem) {
        return new WorkerReport(List.of(), false, problem, null, null, false, false, LatencyReport.NONE);
    }
}
