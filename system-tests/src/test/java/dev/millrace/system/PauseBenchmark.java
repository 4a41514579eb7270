package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.system.rig.Broker;
import dev.millrace.system.rig.Documents;
import dev.millrace.system.rig.Feed;
import dev.millrace.system.rig.Gaps;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Installed;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.Patience;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Prints how long a job's committed output stops for each operation, with 100 MB of state and steady input. It asserts
 * only that the counts are right. Run it with {@code system-tests/run PauseBenchmark}, on an idle machine.
 */
@ExtendWith(Installed.class)
class PauseBenchmark {
    private static final int PARTITIONS = 4;

    /** Keys are random, so that the state does not compress. Each takes about 85 bytes as stored. */
    private static final int KEY_BYTES = 48;

    private static final int KEYS = 1_200_000;
    private static final int CHUNK = 10_000;

    /** The keys of the steady input, enough for every task to have some. */
    private static final int HOT_KEYS = 64;

    private static final Duration PERIOD = Duration.ofMillis(50);

    /** How long the job is watched after it has settled, since a rebalance may yet follow. */
    private static final Duration AFTERMATH = Duration.ofSeconds(6);

    private final Broker broker;
    private final Job job;
    private final String input;
    private final String output;
    private final AtomicLong rounds = new AtomicLong();
    private final StringBuilder figures = new StringBuilder();

    PauseBenchmark(Installation installation) {
        broker = installation.broker();
        job = new Job(installation, installation.kubectl(), "pauses");
        input = job.kubectl().namespace() + ".pauses.in";
        output = job.kubectl().namespace() + ".pauses.out";
    }

    @Test
    void measure() {
        load();
        try (Gaps gaps = new Gaps(broker, output)) {
            try (Feed steady = new Feed(PERIOD, this::sendRound)) {
                time(gaps, "nothing", () -> {});
                time(gaps, "a savepoint", () -> job.edit("savepoint: {nonce: 1}"));
                long bytes =
                        job.bytesOf(job.status().at("/lastSavepoint/location").asText());
                figures.insert(0, "%,d keys, %,d bytes of state as stored%n".formatted(KEYS, bytes));
                time(gaps, "an edit that keeps the stages", () -> job.edit(sinks("", "WHERE CHAR_LENGTH(k) > 0")));
                time(gaps, "an edit that migrates the state", () -> job.edit(sinks(", MAX(v) AS most", "")));
                time(gaps, "shufflePartitions from 4 to 6", () -> job.edit("parallelism: {shufflePartitions: 6}"));
                time(gaps, "desired from 2 to 4, adding a pod", () -> scale(4, 2));
                time(gaps, "desired from 4 to 2, removing it", () -> scale(2, 1));
            }
            assertTheCounts(gaps);
        } finally {
            System.out.println(figures);
        }
    }

    private void load() {
        broker.createTopic(input, PARTITIONS);
        broker.createTopic(output, PARTITIONS);
        job.kubectl().apply("""
                apiVersion: millrace.dev/v1alpha1
                kind: StreamingJob
                metadata: {name: pauses}
                spec:
                  deletionPolicy: Delete
                  parallelism: {desired: 2}
                  checkpoint: {interval: 10s}
                  pod: {env: [], resources: {requests: {cpu: 50m}, limits: {memory: 1Gi}}}
                  sources: [{name: events, topic: %s, columns: [{name: k, type: STRING}, {name: v, type: INT}]}]
                  %s
                """.formatted(input, sinks("", "")));
        for (int first = 0; first < KEYS; first += CHUNK) {
            send(first / CHUNK, IntStream.range(first, first + CHUNK));
        }
        job.awaitStatus(status -> assertThat(status.path("lag").asLong(-1)).isZero());
    }

    private void time(Gaps gaps, String operation, Runnable start) {
        awaitEveryHotKey(gaps);
        gaps.take();
        long begun = System.nanoTime();
        start.run();
        job.awaitSettled();
        double settled = (System.nanoTime() - begun) / 1e9;
        Patience.throughout(AFTERMATH, () -> {});
        awaitEveryHotKey(gaps);
        Gaps.Longest longest = gaps.take();
        figures.append("%-36s no output for %5.1f s, none of some key for %5.1f s, settled after %3.0f s%n"
                .formatted(
                        operation,
                        longest.topic().toMillis() / 1e3,
                        longest.key().toMillis() / 1e3,
                        settled));
    }

    private void scale(int desired, int pods) {
        job.kubectl().run("scale", job.resource(), "--replicas=" + desired);
        job.awaitSlots(pods, desired, desired);
    }

    /** A key from all over the state is counted once more, to show that the state has come through. */
    private void assertTheCounts(Gaps gaps) {
        Map<String, Long> expected = new HashMap<>();
        IntStream.range(0, HOT_KEYS).forEach(n -> expected.put(key(n), 1 + rounds.get()));
        int[] cold = IntStream.iterate(HOT_KEYS, n -> n < KEYS, n -> n + 1_000).toArray();
        IntStream.of(cold).forEach(n -> expected.put(key(n), 2L));
        send(0, IntStream.of(cold));
        eventually(() -> assertThat(gaps.values().values().stream()
                        .map(Documents::json)
                        .collect(Collectors.toMap(
                                row -> row.path("k").asText(),
                                row -> row.path("n").asLong())))
                .isEqualTo(expected));
    }

    private static void awaitEveryHotKey(Gaps gaps) {
        long now = System.nanoTime();
        Patience.asSoonAs(() -> assertThat(gaps.keysSince(now)).isEqualTo(HOT_KEYS));
    }

    /** Each hot key always goes to the same partition, so that a source task that stands still shows. */
    private void sendRound() {
        for (int partition = 0; partition < PARTITIONS; partition++) {
            send(partition, IntStream.iterate(partition, n -> n < HOT_KEYS, n -> n + PARTITIONS));
        }
        rounds.incrementAndGet();
    }

    private void send(int partition, IntStream keys) {
        broker.send(
                input,
                partition % PARTITIONS,
                keys.mapToObj(n -> "{\"k\":\"" + key(n) + "\",\"v\":1}").toList());
    }

    private String sinks(String aggregates, String filter) {
        return "sinks: [{name: counts, topic: %s, key: [k], sql: 'SELECT k, COUNT(*) AS n%s FROM events %s GROUP BY k'}]"
                .formatted(output, aggregates, filter);
    }

    private static String key(int number) {
        byte[] bytes = new byte[KEY_BYTES];
        new SplittableRandom(number).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
