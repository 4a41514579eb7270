package dev.millrace.crd.resource;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.millrace.crd.spec.StreamingJobSpec;
import dev.millrace.crd.status.JobStatus;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.IOException;
import java.nio.file.Path;

/** Generates the CustomResourceDefinition from the records of the spec and the status. */
final class CrdGeneration {
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
            .disable(YAMLGenerator.Feature.SPLIT_LINES)
            .build();

    private static final String HEADER = "# Generated from the records in crds/. CrdTest says how to refresh it.\n";

    private static final String SUBRESOURCES = """
            status: {}
            scale:
              specReplicasPath: .spec.parallelism.desired
              statusReplicasPath: .status.replicas
              labelSelectorPath: .status.selector
            """;

    private static final String COLUMNS = """
            - {name: Phase, type: string, jsonPath: .status.phase, description: Where the job is in its life.}
            - {name: Pods, type: string, jsonPath: .status.pods.summary, description: Live and planned worker pods.}
            - {name: Slots, type: string, jsonPath: .status.slots.summary, description: Live and planned slots.}
            - {name: Lag, type: integer, jsonPath: .status.lag, description: Records not yet processed.}
            - {name: P99, type: integer, jsonPath: .status.latencies.e2eLatencyMs.p99, description: The end-to-end latency in milliseconds that 99% of the last minute's records stayed within.}
            - {name: Checkpoint, type: date, jsonPath: .status.lastCheckpoint.time, description: The newest checkpoint's age.}
            - {name: Age, type: date, jsonPath: .metadata.creationTimestamp, description: The job's age.}
            - {name: Reason, type: string, jsonPath: .status.reason, priority: 1, description: Why the job is in its phase.}
            """;

    private static final String SPEC_RULES = """
            - rule: "!has(oldSelf.state) || oldSelf.state != 'Cancelled' || (has(self.state) && self.state == 'Cancelled')"
              message: "state: Cancelled is final; delete the job and apply it again to go on from its savepoint"
            """;

    /** {@link StreamingJob}, with the spec's type in place of its JSON. */
    @Group(StreamingJob.GROUP)
    @Version(StreamingJob.VERSION)
    @Kind("StreamingJob")
    @ShortNames("sj")
    @JsonClassDescription("A streaming SQL job that reads Kafka topics and writes its results to others, exactly once.")
    static final class Typed extends CustomResource<StreamingJobSpec, JobStatus> implements Namespaced {
        private static final long serialVersionUID = 1L;
    }

    private CrdGeneration() {}

    static JsonNode definition(Path scratch) throws IOException {
        new CRDGenerator()
                .customResourceClasses(Typed.class)
                .inOutputDir(scratch.toFile())
                .generate();
        JsonNode crd = YAML.readTree(
                scratch.resolve("streamingjobs.millrace.dev-v1.yml").toFile());
        ObjectNode version = (ObjectNode) crd.at("/spec/versions/0");
        version.set("subresources", YAML.readTree(SUBRESOURCES));
        version.set("additionalPrinterColumns", YAML.readTree(COLUMNS));
        ObjectNode schema = version.withObject("/schema/openAPIV3Schema");
        schema.putArray("required").add("spec");
        schema.withObject("/properties/spec").put("description", "What the job reads, computes and writes.");
        schema.withObject("/properties/spec").set("x-kubernetes-validations", YAML.readTree(SPEC_RULES));
        schema.withObject("/properties/status").put("description", "What the operator last saw and decided.");
        return crd;
    }

    static String text(JsonNode definition) throws IOException {
        return HEADER + YAML.writeValueAsString(definition);
    }
}
