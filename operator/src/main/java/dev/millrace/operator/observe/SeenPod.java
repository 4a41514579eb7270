package dev.millrace.operator.observe;

import dev.millrace.operator.model.Marks;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What worker and errand pods have in common.
 *
 * @param stopBy when a terminating pod's grace period ends
 * @param forced whether it has been deleted without grace, so that only someone's finalizer keeps it
 */
public record SeenPod(
        String name, String uid, String revision, @Nullable Instant stopBy, boolean forced) {

    static SeenPod of(Pod pod) {
        ObjectMeta metadata = pod.getMetadata();
        String deletion = metadata.getDeletionTimestamp();
        return new SeenPod(
                metadata.getName(),
                metadata.getUid(),
                Marks.label(metadata, Marks.REVISION),
                deletion == null ? null : Instant.parse(deletion),
                Objects.equals(metadata.getDeletionGracePeriodSeconds(), 0L));
    }

    public boolean terminating() {
        return stopBy != null;
    }
}
