package dev.millrace.system.rig;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** A read_committed reader that times the silences in an updating sink, from its end on. Safe for several threads. */
public final class Gaps implements AutoCloseable {
    /**
     * The longest silences of one stretch of time.
     *
     * @param topic with no record at all
     * @param key with no record of some key, which also shows one task that stands still while the others work
     */
    public record Longest(Duration topic, Duration key) {}

    private final Map<String, Long> arrivals = new HashMap<>();
    private final Map<String, String> values = new HashMap<>();
    private final FutureTask<Void> reading;
    private volatile boolean closed;
    private long lastArrival = System.nanoTime();
    private long ofTopic;
    private long ofKey;

    public Gaps(Broker broker, String topic) {
        KafkaConsumer<String, String> reader = broker.reader(topic);
        reader.seekToEnd(reader.assignment());
        reader.assignment().forEach(reader::position);
        reading = new FutureTask<>(
                () -> {
                    try (reader) {
                        while (!closed) {
                            reader.poll(Duration.ofMillis(100)).forEach(record -> note(record.key(), record.value()));
                        }
                    }
                },
                null);
        new Thread(reading, "gaps").start();
    }

    /** Ends one stretch, and begins the next. */
    public synchronized Longest take() {
        Longest longest = new Longest(Duration.ofNanos(ofTopic), Duration.ofNanos(ofKey));
        ofTopic = 0;
        ofKey = 0;
        return longest;
    }

    /** How many keys have had a record since a reading of {@link System#nanoTime}. */
    public synchronized long keysSince(long nanos) {
        return arrivals.values().stream().filter(arrival -> arrival - nanos > 0).count();
    }

    /** The last value of each key. */
    public synchronized Map<String, String> values() {
        return Map.copyOf(values);
    }

    private synchronized void note(String key, String value) {
        long now = System.nanoTime();
        ofTopic = Math.max(ofTopic, now - lastArrival);
        lastArrival = now;
        Long before = arrivals.put(key, now);
        ofKey = Math.max(ofKey, before == null ? 0 : now - before);
        values.put(key, value);
    }

    @Override
    public void close() {
        closed = true;
        Broker.result(reading);
    }
}
