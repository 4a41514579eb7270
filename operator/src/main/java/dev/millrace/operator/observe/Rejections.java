package dev.millrace.operator.observe;

import dev.millrace.crd.job.Reason;
import dev.millrace.crd.status.Ledger.Cause;

/** Words the API server's refusal to create or change an object. */
public final class Rejections {
    private Rejections() {}

    /** Quotas, closing namespaces and admission policies all answer 403, so only the text tells them apart. */
    public static Cause explain(String object, String message) {
        String refused = "Kubernetes refused " + object + ": " + message;
        if (message.contains("exceeded quota") || message.contains("failed quota")) {
            return Cause.of(Reason.OverQuota, refused + ". Raise the namespace's quota, or change spec.pod.resources");
        }
        if (message.contains("because it is being terminated")) {
            return Cause.of(Reason.NamespaceTerminating, refused);
        }
        if (message.contains("error: pvc ") || message.contains("failed to create PVC")) {
            return Cause.of(Reason.VolumeUnavailable, refused + ". Check that claim, and spec.pod.stateVolume");
        }
        return Cause.of(Reason.PodMisconfigured, refused + ". Correct spec.pod, or what the message names");
    }
}
