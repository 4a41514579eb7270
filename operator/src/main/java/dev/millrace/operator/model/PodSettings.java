package dev.millrace.operator.model;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code spec.pod}, bound to Kubernetes' types. {@link PodRules} hands out only those that it has vetted. */
public record PodSettings(
        @Nullable ResourceRequirements resources,
        @Nullable StateVolume stateVolume,
        @Nullable String image,
        @Nullable String imagePullPolicy,
        List<LocalObjectReference> imagePullSecrets,
        @Nullable String serviceAccountName,
        List<EnvVar> env,
        Map<String, String> labels,
        Map<String, String> annotations,
        Map<String, String> nodeSelector,
        List<Toleration> tolerations,
        @Nullable Affinity affinity,
        List<TopologySpreadConstraint> topologySpreadConstraints,
        @Nullable String priorityClassName,
        List<Volume> volumes,
        List<VolumeMount> volumeMounts) {

    /** The claim for a worker's local state. */
    public record StateVolume(String size, @Nullable String storageClassName) {}

    WorkerImage imageOr(WorkerImage fallback) {
        return new WorkerImage(
                Objects.requireNonNullElse(image, fallback.name()),
                Objects.requireNonNullElse(imagePullPolicy, fallback.pullPolicy()));
    }

    /**
     * The name of the claim template, or empty for an emptyDir. A StatefulSet cannot change its claims, so other settings
     * get another name, and a new StatefulSet never picks up a claim of the old size or class.
     */
    public String claimName() {
        return stateVolume == null
                ? ""
                : PodRules.OWN_VOLUMES + "state-"
                        + Digest.of(stateVolume.size() + " " + stateVolume.storageClassName(), 6);
    }
}
