package dev.millrace.system.rig;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** One StreamingJob, as its user sees it through kubectl, Kafka and the bucket. */
public record Job(Installation installation, Kubectl kubectl, String name) {

    public String resource() {
        return "streamingjob/" + name;
    }

    /** Merges YAML into the spec. */
    public void edit(String spec) {
        kubectl.run("patch", resource(), "--type=merge", "--patch", "{\"spec\": " + Documents.yaml(spec) + "}");
    }

    /** Waits for a status that reflects the newest spec and satisfies the assertion, and returns it. */
    public JsonNode awaitStatus(Consumer<JsonNode> assertion) {
        AtomicReference<JsonNode> seen = new AtomicReference<>();
        eventually(() -> {
            JsonNode job = kubectl.get(resource());
            seen.set(job.path("status"));
            try {
                assertThat(job.at("/status/observedGeneration")).isEqualTo(job.at("/metadata/generation"));
                assertion.accept(seen.get());
            } catch (AssertionError e) {
                throw new AssertionError(name + ": " + e.getMessage() + "\nin the status " + seen.get(), e);
            }
        });
        return seen.get();
    }

    public JsonNode awaitPhase(String phase) {
        return awaitStatus(status -> assertThat(status.path("phase").asText()).isEqualTo(phase));
    }

    public JsonNode awaitReason(String reason) {
        return awaitStatus(status -> assertThat(status.path("reason").asText()).isEqualTo(reason));
    }

    public List<Pod> workers() {
        return kubectl.pods("app.kubernetes.io/component=worker,millrace.dev/job=" + name);
    }

    /** The reasons of the job's Events. */
    public List<String> events() {
        String selector = "involvedObject.kind=StreamingJob,involvedObject.name=" + name;
        return List.of(kubectl.run("get", "events", "--field-selector", selector, "-o", "jsonpath={.items[*].reason}")
                .split(" "));
    }

    public List<String> internalTopics() {
        return installation.broker().topics(kafkaPrefix());
    }

    public List<String> groups() {
        return installation.broker().groups(kafkaPrefix());
    }

    public List<String> storedObjects() {
        return installation
                .bucket()
                .keys(String.join("/", Installation.CHECKPOINT_PREFIX, kubectl.namespace(), name, ""));
    }

    /** Deletes the job, and asserts that nothing of it stays in Kubernetes, Kafka or the bucket. */
    public void deleteLeavingNothing() {
        kubectl.run("delete", resource(), "--timeout=5m");
        eventually(() -> {
            String selector = "millrace.dev/job=" + name;
            assertThat(kubectl.run("get", "pods,statefulsets,configmaps", "--selector", selector, "-o", "name"))
                    .isBlank();
            assertThat(internalTopics()).isEmpty();
            assertThat(groups()).isEmpty();
            assertThat(storedObjects()).isEmpty();
        });
    }

    private String kafkaPrefix() {
        return "millrace." + kubectl.namespace() + "." + name + ".";
    }
}
