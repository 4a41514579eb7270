package dev.millrace.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Creates, fills and reads topics of text. Each call returns once its effect can be seen. */
public final class Topics implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final AtomicInteger NAMES = new AtomicInteger();

    private final Map<String, Object> client;
    private final Admin admin;

    public Topics(String bootstrapServers) {
        client = Map.of("bootstrap.servers", bootstrapServers, "retry.backoff.ms", 20);
        admin = Admin.create(client);
    }

    /** For whatever else a test asks of the broker. It is closed with this object. */
    public Admin admin() {
        return admin;
    }

    public void create(String topic, int partitions) {
        await(admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                .all());
        awaitLeaders(topic, partitions);
    }

    /** Returns the topic's name, which starts with the prefix and is new to this JVM. */
    public String createUnique(String prefix, int partitions) {
        String topic = prefix + "-" + NAMES.incrementAndGet();
        create(topic, partitions);
        return topic;
    }

    public void growTo(String topic, int partitions) {
        await(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                .all());
        awaitLeaders(topic, partitions);
    }

    /** Deals the values, without keys, to the partitions in turn, starting with the first. */
    public void produce(String topic, List<String> values) {
        int partitions = partitionCount(topic);
        send(IntStream.range(0, values.size())
                .mapToObj(i -> new ProducerRecord<String, String>(topic, i % partitions, null, values.get(i)))
                .toList());
    }

    public void produce(String topic, int partition, List<String> values) {
        send(values.stream()
                .map(value -> new ProducerRecord<String, String>(topic, partition, null, value))
                .toList());
    }

    public void send(List<ProducerRecord<String, String>> records) {
        try (var producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
            List<Future<RecordMetadata>> sent =
                    records.stream().map(producer::send).toList();
            sent.forEach(Topics::await);
        }
    }

    /** All that a {@code read_committed} consumer can see now, by partition and then by offset. */
    public List<ConsumerRecord<String, String>> read(String topic) {
        Map<String, Object> settings = new HashMap<>(client);
        settings.put("isolation.level", "read_committed");
        settings.put("auto.offset.reset", "earliest");
        settings.put("fetch.max.wait.ms", 10);
        List<TopicPartition> partitions = partitions(topic, partitionCount(topic));
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            long start = System.nanoTime();
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                checkPatience(start, "the end of " + topic);
                consumer.poll(Duration.ofMillis(20)).forEach(records::add);
            }
            records.sort(Comparator.comparingInt(ConsumerRecord::partition));
            return records;
        }
    }

    /** The values of {@link #read}; a tombstone's is null. */
    public List<String> values(String topic) {
        return read(topic).stream().map(ConsumerRecord::value).toList();
    }

    /** Each key's last value, less the keys whose last record is a tombstone. */
    public Map<String, String> latest(String topic) {
        Map<String, String> table = new HashMap<>();
        read(topic).forEach(record -> table.compute(record.key(), (key, previous) -> record.value()));
        return table;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private int partitionCount(String topic) {
        var described = await(admin.describeTopics(List.of(topic)).allTopicNames());
        return Objects.requireNonNull(described.get(topic)).partitions().size();
    }

    /** The controller answers a creation before the broker has heard of it. */
    private void awaitLeaders(String topic, int count) {
        Map<TopicPartition, OffsetSpec> wanted = partitions(topic, count).stream()
                .collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest()));
        long start = System.nanoTime();
        while (true) {
            try {
                await(admin.listOffsets(wanted).all());
                return;
            } catch (RetriableException e) {
                checkPatience(start, "the leaders of " + topic);
            }
        }
    }

    private static List<TopicPartition> partitions(String topic, int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> new TopicPartition(topic, index))
                .toList();
    }

    private static void checkPatience(long startNanos, String awaited) {
        if (System.nanoTime() - startNanos > PATIENCE.toNanos()) {
            throw new IllegalStateException("Waited " + PATIENCE.toSeconds() + " s for " + awaited);
        }
    }

    private static <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
