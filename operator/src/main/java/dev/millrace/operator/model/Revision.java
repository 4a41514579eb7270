package dev.millrace.operator.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.spec.SpecDefaults;
import dev.millrace.crd.spec.SpecValidator;
import java.util.List;

/**
 * A valid spec with the defaults and the image that it runs with. Specs that differ only in how many slots and pods they
 * ask for have the same id, which is why such an edit needs no errand and restarts no pod.
 *
 * @param spec with the defaults merged in
 * @param operatorImage used unless {@code pod} names an image
 */
public record Revision(
        String id, JsonNode spec, JsonNode defaults, WorkerImage operatorImage, JobDefinition job, PodSettings pod) {
    private static final JsonMapper SORTED =
            JsonMapper.builder().enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED).build();

    /** @throws JobException with {@link Reason#InvalidSpec} */
    public static Revision of(JsonNode ownSpec, JsonNode defaults, WorkerImage operatorImage) {
        return ofMerged(SpecDefaults.merge(ownSpec, defaults), defaults, operatorImage);
    }

    static Revision ofMerged(JsonNode spec, JsonNode defaults, WorkerImage operatorImage) {
        JobDefinition job = SpecValidator.validate(spec);
        PodSettings pod = PodRules.read(spec.path("pod"), job);
        return new Revision(id(spec, pod.imageOr(operatorImage)), spec, defaults, operatorImage, job, pod);
    }

    public WorkerImage image() {
        return pod.imageOr(operatorImage);
    }

    /** The id is stored in the status and on pods: a change to this function would restart every job. */
    private static String id(JsonNode spec, WorkerImage image) {
        ObjectNode essence = spec.deepCopy();
        essence.withObjectProperty("parallelism").remove(List.of("desired", "slotsPerPod", "maxPods"));
        essence.path("sources").forEach(source -> ((ObjectNode) source).remove("maxPartitions"));
        try {
            return Digest.of(SORTED.writeValueAsString(List.of(essence, image.name(), image.pullPolicy())), 10);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }
}
