package dev.millrace.system.rig;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The job that the tests run, with a record of what it was sent. One sink counts words, which shows lost or doubled
 * state; the other copies each sentence's id, which shows lost or repeated output. Used by one thread at a time.
 */
public final class WordCount {
    public static final String COUNT_SQL = "SELECT w.word, COUNT(*) AS occurrences FROM sentences AS s"
            + " CROSS JOIN UNNEST(SPLIT(s.line, ' ')) AS w (word) GROUP BY w.word";
    private static final int WORDS_PER_SENTENCE = 10;
    private static final int VOCABULARY = 20_000;

    private final Job job;
    private final Broker broker;
    private final Random random = new Random(1);
    private final Map<String, Long> counts = new HashMap<>();
    private int sentences;

    public WordCount(Installation installation, String name) {
        this(installation, installation.kubectl(), name);
    }

    public WordCount(Installation installation, Kubectl kubectl, String name) {
        job = new Job(installation, kubectl, name);
        broker = installation.broker();
    }

    public Job job() {
        return job;
    }

    public String input() {
        return topic("sentences");
    }

    public WordCount withTopics(int inputPartitions) {
        broker.createTopic(topic("counts"), 2);
        broker.createTopic(topic("ids"), 1);
        broker.createTopic(input(), inputPartitions);
        return this;
    }

    /** The manifest, with fields in YAML added to its spec or replacing those there. */
    public JsonNode manifest(String spec) {
        JsonNode manifest = Documents.yaml("""
                apiVersion: millrace.dev/v1alpha1
                kind: StreamingJob
                metadata: {name: %s}
                spec:
                  sources:
                    - name: sentences
                      topic: %s
                      columns: [{name: id, type: INT}, {name: line, type: STRING}]
                  %s
                """.formatted(job.name(), input(), sinks(COUNT_SQL)));
        manifest.withObjectProperty("spec").setAll((ObjectNode) Documents.yaml(spec));
        return manifest;
    }

    /** The spec's sinks as YAML, with another query in place of {@link #COUNT_SQL}. */
    public String sinks(String countSql) {
        return "sinks: [{name: counts, topic: %s, key: [word], sql: \"%s\"}, {name: ids, topic: %s, sql: SELECT id FROM sentences}]"
                .formatted(topic("counts"), countSql, topic("ids"));
    }

    public Job apply(String spec) {
        job.kubectl().apply(manifest(spec).toString());
        return job;
    }

    /** Sends so many sentences to each of the partitions. */
    public void send(int each, int... partitions) {
        for (int partition : partitions) {
            broker.send(
                    input(),
                    partition,
                    Stream.generate(this::nextSentence).limit(each).toList());
        }
    }

    public int sent() {
        return sentences;
    }

    /** Waits until a read_committed reader has exactly the results of all that was sent. */
    public void awaitExactResults() {
        eventually(() -> {
            assertThat(broker.committedValues(topic("ids")).size()).as("ids").isGreaterThanOrEqualTo(sentences);
            assertThat(total(committedCounts())).as("words").isGreaterThanOrEqualTo(total(counts));
        });
        assertExactResults();
    }

    public void assertExactResults() {
        int[] ids = broker.committedValues(topic("ids")).stream()
                .mapToInt(value -> Documents.json(value).path("id").asInt(-1))
                .sorted()
                .toArray();
        assertThat(ids).isEqualTo(IntStream.range(0, sentences).toArray());
        Map<String, Long> committed = committedCounts();
        assertThat(committed.size()).as("different words").isEqualTo(counts.size());
        counts.forEach((word, count) -> assertThat(committed.get(word)).as(word).isEqualTo(count));
    }

    private Map<String, Long> committedCounts() {
        Map<String, Long> latest = new HashMap<>();
        for (String value : broker.committedValues(topic("counts"))) {
            JsonNode row = Documents.json(value);
            long count = row.path("occurrences").asLong();
            Long before = latest.put(row.path("word").asText(), count);
            if (before != null && count <= before) {
                // Not an AssertionError, which would be waited out: no later record can mend this.
                throw new IllegalStateException(value + " repeats or undoes the count " + before);
            }
        }
        return latest;
    }

    private String nextSentence() {
        List<String> words = random.ints(WORDS_PER_SENTENCE, 0, VOCABULARY)
                .mapToObj(n -> "w" + n)
                .toList();
        words.forEach(word -> counts.merge(word, 1L, Long::sum));
        return "{\"id\": %d, \"line\": \"%s\"}".formatted(sentences++, String.join(" ", words));
    }

    private String topic(String role) {
        return job.kubectl().namespace() + "." + job.name() + "." + role;
    }

    private static long total(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
