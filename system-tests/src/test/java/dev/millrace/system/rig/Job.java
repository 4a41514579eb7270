package dev.millrace.system.rig;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TransactionDescription;

/** One StreamingJob, as its user sees it through kubectl, Kafka and the bucket. */
public record Job(Installation installation, Kubectl kubectl, String name) {

    private static final String SAVEPOINTS = "savepoints/";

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

    /** Waits until the newest spec runs with all its slots, and nothing is wrong or under way. */
    public JsonNode awaitSettled() {
        return awaitStatus(status -> {
            assertThat(status.path("phase").asText()).isEqualTo("Running");
            assertThat(status.path("reason").asText()).isEmpty();
            assertThat(status.at("/slots/live")).isEqualTo(status.at("/slots/planned"));
        });
    }

    /** Waits until the job runs in so many pods, with so many live slots in each stage. */
    public JsonNode awaitSlots(int pods, Integer... slots) {
        return awaitStatus(status -> {
            assertThat(status.path("phase").asText()).isEqualTo("Running");
            assertThat(status.path("stages").findValues("liveSlots"))
                    .extracting(JsonNode::asInt)
                    .containsExactly(slots);
            assertThat(workers()).hasSize(pods);
        });
    }

    /** Waits until the job has paused itself, and returns the message. */
    public String awaitPause(String reason) {
        return awaitStatus(status -> {
                    assertThat(status.path("phase").asText()).isEqualTo("Paused");
                    assertThat(status.path("reason").asText()).isEqualTo(reason);
                })
                .path("message")
                .asText();
    }

    public JsonNode status() {
        return kubectl.get(resource()).path("status");
    }

    /** Runs {@code kubectl millrace VERB NAME}. */
    public Command millrace(String verb, String... options) {
        return kubectl.millrace(
                Stream.concat(Stream.of(verb, name), Stream.of(options)).toArray(String[]::new));
    }

    public List<Pod> errands() {
        return kubectl.pods("app.kubernetes.io/component=errand,millrace.dev/job=" + name);
    }

    public List<Pod> workers() {
        return kubectl.pods("app.kubernetes.io/component=worker,millrace.dev/job=" + name);
    }

    /** The messages of the job's Events that have this reason. */
    public List<String> events(String reason) {
        String selector = "involvedObject.kind=StreamingJob,involvedObject.name=" + name + ",reason=" + reason;
        return Documents.json(kubectl.run("get", "events", "--field-selector", selector, "-o", "json"))
                .path("items")
                .valueStream()
                .map(event -> event.path("message").asText())
                .toList();
    }

    public List<TransactionDescription> openTransactions() {
        return installation.broker().openTransactions(kafkaPrefix());
    }

    public List<String> internalTopics() {
        return installation.broker().topics(kafkaPrefix());
    }

    public List<String> groups() {
        return installation.broker().groups(kafkaPrefix());
    }

    /** The keys of the job's objects, from its own folder on. */
    public List<String> storedObjects() {
        return installation.bucket().keys(folder()).stream()
                .map(key -> key.substring(folder().length()))
                .toList();
    }

    /** The locations of the savepoints that are in the bucket. */
    public List<String> savepoints() {
        return storedObjects().stream()
                .filter(key -> key.matches(SAVEPOINTS + "[^/]+/.*"))
                .map(key -> bucketUrl() + folder() + key.substring(0, key.indexOf('/', SAVEPOINTS.length())))
                .distinct()
                .toList();
    }

    public long bytesOf(String savepoint) {
        return installation.bucket().bytes(savepoint.substring(bucketUrl().length()) + "/");
    }

    /** Deletes the job, and asserts that nothing of it stays in Kubernetes, Kafka or the bucket. */
    public void deleteLeavingNothing() {
        deleteLeavingSavepoints();
        assertThat(storedObjects()).isEmpty();
    }

    /** Deletes the job within the finalizer's deadline, and asserts that only its savepoints stay, if it has any. */
    public void deleteLeavingSavepoints() {
        kubectl.run("delete", resource(), "--timeout=250s");
        assertThat(events("CleanupAbandoned")).isEmpty();
        eventually(() -> {
            String kinds = "pods,statefulsets,configmaps,poddisruptionbudgets";
            assertThat(kubectl.run("get", kinds, "--selector", "millrace.dev/job=" + name, "-o", "name"))
                    .isBlank();
            assertThat(internalTopics()).isEmpty();
            assertThat(groups()).isEmpty();
            assertThat(storedObjects()).allMatch(key -> key.startsWith(SAVEPOINTS) || key.equals("retained.json"));
        });
    }

    /** Has the job deleted, so that it takes no more of the machine from other tests. */
    public void discard() {
        kubectl.attempt("patch", resource(), "--type=merge", "--patch", "{\"spec\": {\"deletionPolicy\": \"Delete\"}}");
        kubectl.run("delete", resource(), "--ignore-not-found", "--wait=false");
    }

    private String bucketUrl() {
        return "s3://" + installation.settings().s3Bucket() + "/";
    }

    private String folder() {
        return String.join("/", Installation.CHECKPOINT_PREFIX, kubectl.namespace(), name, "");
    }

    private String kafkaPrefix() {
        return "millrace." + kubectl.namespace() + "." + name + ".";
    }
}
