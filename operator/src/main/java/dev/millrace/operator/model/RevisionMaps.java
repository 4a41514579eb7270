package dev.millrace.operator.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.crd.protocol.JobDocument;
import dev.millrace.crd.protocol.ProtocolJson;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.Optional;

/** A revision as a ConfigMap. Pods mount its job document, and the operator reads it back after a restart. */
public final class RevisionMaps {
    static final String JOB_KEY = "job.json";

    private static final String FIXED_KEY = "fixed.json";
    private static final int VERSION = 1;

    /** What a revision has beyond its job document. */
    record Fixed(int version, JsonNode defaults, WorkerImage operatorImage) {}

    private RevisionMaps() {}

    /** @param started whether the job has ever been accepted */
    public static ConfigMap write(JobId job, Revision revision, boolean started) {
        // Only the operator acts on the state, and an image from before that field would refuse it.
        ObjectNode spec = revision.spec().deepCopy();
        spec.remove("state");
        JobDocument document = new JobDocument(job.namespace(), job.name(), job.uid(), spec, started);
        return new ConfigMapBuilder()
                .withMetadata(job.ownedMetadata(job.revisionMap(revision.id()))
                        .addToLabels(Marks.REVISION, revision.id())
                        .build())
                .addToData(JOB_KEY, ProtocolJson.write(document))
                .addToData(
                        FIXED_KEY,
                        ProtocolJson.write(new Fixed(VERSION, revision.defaults(), revision.operatorImage())))
                .build();
    }

    /** @return empty if the content is no longer that of the revision it is named for */
    public static Optional<Revision> read(ConfigMap map) {
        try {
            JobDocument document = ProtocolJson.read(map.getData().getOrDefault(JOB_KEY, ""), JobDocument.class);
            Fixed fixed = ProtocolJson.read(map.getData().getOrDefault(FIXED_KEY, ""), Fixed.class);
            return Optional.of(Revision.ofMerged(document.spec(), fixed.defaults(), fixed.operatorImage()))
                    .filter(revision -> fixed.version() == VERSION
                            && revision.id().equals(Marks.label(map.getMetadata(), Marks.REVISION)));
        } catch (JsonProcessingException | RuntimeException damaged) {
            return Optional.empty();
        }
    }
}
