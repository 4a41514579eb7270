package dev.millrace.operator.observe;

import dev.millrace.crd.protocol.ErrandResult;
import dev.millrace.crd.status.Ledger.Cause;
import dev.millrace.operator.model.Marks;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One try of an errand.
 *
 * @param placed whether a node has taken the pod, which may therefore have begun
 * @param running whether its container is at work
 * @param result its answer, once it has ended with one
 * @param trouble why it cannot start, or why it ended without an answer
 */
public record ErrandPod(
        SeenPod pod,
        boolean placed,
        boolean running,
        boolean ended,
        @Nullable ErrandResult result,
        @Nullable Cause trouble) {

    /** @param warning the newest warning about a pod whose container is slow to be created */
    public static ErrandPod of(Pod pod, @Nullable Warning warning) {
        PodDiagnosis diagnosis = new PodDiagnosis(pod, Marks.ERRAND);
        ErrandResult result = diagnosis.answer().orElse(null);
        Cause trouble = result != null
                ? null
                : diagnosis
                        .obstacle(warning)
                        .or(() -> diagnosis.exitSince(Instant.MIN))
                        .orElse(null);
        return new ErrandPod(
                SeenPod.of(pod),
                pod.getSpec().getNodeName() != null,
                diagnosis.running(),
                diagnosis.ended(),
                result,
                trouble);
    }
}
