package dev.millrace.operator.observe;

import dev.millrace.crd.status.Ledger.Cause;
import dev.millrace.operator.model.Marks;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The workers' StatefulSet.
 *
 * @param claim the name of its claim template; empty without one
 * @param settled whether Kubernetes has taken note of its template, so that a new pod would follow it
 * @param trouble why it cannot create a pod
 */
public record SeenSet(
        String revision,
        int replicas,
        String firstOrders,
        String claim,
        boolean settled,
        boolean terminating,
        @Nullable Cause trouble) {

    /** @param warning the newest warning about the set, if pods are missing */
    public static SeenSet of(StatefulSet set, @Nullable Warning warning) {
        ObjectMeta template = set.getSpec().getTemplate().getMetadata();
        return new SeenSet(
                Marks.label(template, Marks.REVISION),
                set.getSpec().getReplicas(),
                Marks.annotation(template, Marks.ORDERS),
                set.getSpec().getVolumeClaimTemplates().stream()
                        .map(claim -> claim.getMetadata().getName())
                        .findFirst()
                        .orElse(""),
                set.getStatus() != null
                        && Objects.equals(
                                set.getStatus().getObservedGeneration(),
                                set.getMetadata().getGeneration()),
                set.isMarkedForDeletion(),
                warning != null && warning.reason().equals("FailedCreate")
                        ? Rejections.explain("a worker pod", warning.message())
                        : null);
    }
}
