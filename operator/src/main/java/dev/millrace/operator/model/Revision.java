package dev.millrace.operator.model;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.spec.SpecDefaults;
import dev.millrace.crd.spec.SpecValidator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A valid spec with the defaults and the image that it runs with. Specs that differ only in how many slots and pods they
 * ask for, or in what steers the operator and its errands, have the same id. That is why such an edit restarts no pod.
 *
 * @param spec with the defaults merged in
 * @param operatorImage used unless {@code pod} names an image
 */
public record Revision(
        String id, JsonNode spec, JsonNode defaults, WorkerImage operatorImage, JobDefinition job, PodSettings pod) {
    private static final JsonMapper SORTED =
            JsonMapper.builder().enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED).build();

    /** What the user asks of the job as a whole, whichever spec it runs. */
    private static final List<JsonPointer> REQUESTS = Stream.of(
                    "/savepoint", "/deletionPolicy", "/autoscale", "/parallelism/desired")
            .map(JsonPointer::compile)
            .toList();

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

    /** The same revision, with each valid request of a newer spec, which may itself be refused. */
    public Revision withRequestsOf(JsonNode newer) {
        Revision revision = this;
        for (JsonPointer field : REQUESTS) {
            if (!newer.at(field).equals(spec.at(field))) {
                revision = revision.with(field, newer.at(field));
            }
        }
        return revision;
    }

    private Revision with(JsonPointer field, JsonNode value) {
        ObjectNode changed = spec.deepCopy();
        ObjectNode parent = changed.withObject(field.head());
        String name = field.last().getMatchingProperty();
        if (value.isMissingNode()) {
            parent.remove(name);
        } else {
            parent.set(name, value);
        }
        try {
            return ofMerged(changed, defaults, operatorImage);
        } catch (JobException invalid) {
            return this;
        }
    }

    /** The id is stored in the status and on pods: a change to this function would restart every job. */
    private static String id(JsonNode spec, WorkerImage image) {
        ObjectNode essence = spec.deepCopy();
        essence.remove(List.of("state", "autoscale", "savepoint", "upgrade", "deletionPolicy"));
        essence.withObjectProperty("parallelism").remove(List.of("desired", "slotsPerPod", "maxPods"));
        essence.path("sources").forEach(source -> ((ObjectNode) source).remove("maxPartitions"));
        try {
            return Digest.of(SORTED.writeValueAsString(List.of(essence, image.name(), image.pullPolicy())), 10);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }
}
