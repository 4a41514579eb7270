package dev.millrace.operator.model;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;

/** Has evictions take a job's workers one at a time. A worker that does not run holds up no node's drain. */
public final class DisruptionBudgets {
    private DisruptionBudgets() {}

    public static PodDisruptionBudget of(JobId job) {
        return new PodDisruptionBudgetBuilder()
                .withMetadata(job.ownedMetadata(job.disruptionBudget()).build())
                .withNewSpec()
                .withMaxUnavailable(new IntOrString(1))
                .withUnhealthyPodEvictionPolicy("AlwaysAllow")
                .withNewSelector()
                .withMatchLabels(job.labels(Marks.WORKER))
                .endSelector()
                .endSpec()
                .build();
    }
}
