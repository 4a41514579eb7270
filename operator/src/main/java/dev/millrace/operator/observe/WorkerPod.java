package dev.millrace.operator.observe;

import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.PodContract;
import dev.millrace.crd.protocol.WorkerReport;
import dev.millrace.crd.status.Ledger.Cause;
import dev.millrace.operator.model.Marks;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A worker, as Kubernetes and its own report show it.
 *
 * @param orders as its annotation has them
 * @param trouble why it does not work, or why it ended a moment ago
 * @param report null while it does not answer
 */
public record WorkerPod(
        SeenPod pod,
        int ordinal,
        String orders,
        int restarts,
        @Nullable Cause trouble,
        @Nullable WorkerReport report) {
    /** How long an exit stays in the status after the worker has started again. */
    private static final Duration EXIT_SHOWN = Duration.ofMinutes(1);

    /** @param warning the newest warning about a pod whose container is slow to be created */
    public static WorkerPod of(Pod pod, Contact contact, @Nullable Warning warning, Instant now) {
        PodDiagnosis diagnosis = new PodDiagnosis(pod, Marks.WORKER);
        String name = pod.getMetadata().getName();
        Cause trouble = diagnosis
                .obstacle(warning)
                .or(() -> diagnosis.exitSince(now.minus(EXIT_SHOWN)))
                .or(() -> contact.lastingFailure(now)
                        .filter(failure -> diagnosis.started())
                        .map(failure -> unreachable(name, failure)))
                .orElse(null);
        return new WorkerPod(
                SeenPod.of(pod),
                Integer.parseInt(name.substring(name.lastIndexOf('-') + 1)),
                Marks.annotation(pod.getMetadata(), Marks.ORDERS),
                diagnosis.restarts(),
                trouble,
                contact.report());
    }

    /** Out of work for a known reason, as opposed to starting. */
    public boolean failing() {
        return trouble != null && report == null;
    }

    private static Cause unreachable(String pod, String failure) {
        return Cause.of(
                Reason.WorkerUnreachable,
                "pod " + pod + " gives no report on port " + PodContract.STATUS_PORT + " (" + failure
                        + "), though it may still be working. Check its node, and that network policies let the operator in");
    }
}
