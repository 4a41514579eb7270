package dev.millrace.operator.model;

import dev.millrace.crd.protocol.Errand;
import dev.millrace.crd.resource.StreamingJob;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * One life of a job, and the names of its objects. The names hold a hash of the uid, so they meet neither users' objects
 * nor those of an earlier job of the same name.
 */
public record JobId(String namespace, String name, String uid) {
    private static final int LABEL_LENGTH = 63;

    /** With the hash, this leaves a StatefulSet's name within the 52 characters that its pods' labels allow. */
    private static final int STEM_LENGTH = 40;

    public static JobId of(StreamingJob job) {
        ObjectMeta metadata = job.getMetadata();
        return new JobId(metadata.getNamespace(), metadata.getName(), metadata.getUid());
    }

    /** The StatefulSet's name, with which all other names begin. Pods' host names cannot hold a dot. */
    public String workerSet() {
        return name.substring(0, Math.min(name.length(), STEM_LENGTH)).replace('.', '-') + "-" + Digest.of(uid, 6);
    }

    public String errandPod(Errand errand, long number) {
        return workerSet() + "-" + errand.name().toLowerCase(Locale.ROOT) + "-" + number;
    }

    public String disruptionBudget() {
        return workerSet() + "-workers";
    }

    public String revisionMap(String revision) {
        return workerSet() + "-" + revision;
    }

    public Map<String, String> labels(String component) {
        Map<String, String> labels = labels();
        labels.put(Marks.COMPONENT, component);
        return labels;
    }

    Map<String, String> labels() {
        String label =
                name.length() <= LABEL_LENGTH ? name : name.substring(0, LABEL_LENGTH - 9) + "-" + Digest.of(name, 8);
        return new TreeMap<>(Map.of(Marks.MANAGED_BY, Marks.MILLRACE, Marks.JOB, label, Marks.JOB_UID, uid));
    }

    public String workerSelector() {
        return Marks.COMPONENT + "=" + Marks.WORKER + "," + Marks.JOB_UID + "=" + uid;
    }

    /** An object without an owner can still be the job's: deleting with {@code --cascade=orphan} strips the references. */
    public boolean owns(HasMetadata object) {
        ObjectMeta metadata = object.getMetadata();
        return Marks.label(metadata, Marks.JOB_UID).equals(uid)
                && metadata.getName().startsWith(workerSet())
                && metadata.getOwnerReferences().stream()
                        .allMatch(owner -> uid.equals(owner.getUid())
                                || ("StatefulSet".equals(owner.getKind())
                                        && workerSet().equals(owner.getName())));
    }

    /** No reference blocks the job's deletion, so that a foreground deletion ends before the clean-up starts its pod. */
    ObjectMetaBuilder ownedMetadata(String objectName) {
        return new ObjectMetaBuilder()
                .withNamespace(namespace)
                .withName(objectName)
                .addToLabels(labels())
                .addToAnnotations(Marks.JOB_NAME, name)
                .withOwnerReferences(new OwnerReferenceBuilder()
                        .withApiVersion(HasMetadata.getApiVersion(StreamingJob.class))
                        .withKind(HasMetadata.getKind(StreamingJob.class))
                        .withName(name)
                        .withUid(uid)
                        .withController(true)
                        .build());
    }
}
