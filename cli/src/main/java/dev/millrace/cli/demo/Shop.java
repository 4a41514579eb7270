package dev.millrace.cli.demo;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The world around the demo's job: it writes generated orders, reads the totals, and enters both in a ledger. */
final class Shop implements AutoCloseable {
    private static final String ORDERS = "orders";
    private static final int PARTITIONS = 2;
    private static final TopicPartition TOTALS = new TopicPartition("totals", 0);
    private static final int CUSTOMERS = 1000;
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private final Ledger ledger = new Ledger();
    private final Random random = new Random(1);
    private final String broker;
    private final KafkaProducer<String, String> producer;
    private final KafkaConsumer<String, String> consumer;
    private long sent;

    Shop(String broker) throws IOException, InterruptedException {
        this.broker = broker;
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker))) {
            admin.createTopics(List.of(
                            new NewTopic(ORDERS, PARTITIONS, (short) 1), new NewTopic(TOTALS.topic(), 1, (short) 1)))
                    .all()
                    .get();
        } catch (ExecutionException e) {
            throw new IOException("cannot create the demo's topics: " + e.getMessage(), e);
        }
        // With one request in flight, a first batch that beats its new partition's leader is not overtaken by the next.
        producer = new KafkaProducer<>(
                Map.of(
                        "bootstrap.servers",
                        broker,
                        "linger.ms",
                        20,
                        "batch.size",
                        1 << 18,
                        "max.in.flight.requests.per.connection",
                        1),
                new StringSerializer(),
                new StringSerializer());
        consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        broker,
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest",
                        "max.poll.records",
                        100_000,
                        "fetch.max.wait.ms",
                        100),
                new StringDeserializer(),
                new StringDeserializer());
        consumer.assign(List.of(TOTALS));
    }

    /** Writes the manifest of the job that totals the orders, with its checkpoints in the same folder. */
    Path writeManifest(Path folder, String trigger) throws IOException {
        try (InputStream template = Objects.requireNonNull(Shop.class.getResourceAsStream("job.yaml"))) {
            String manifest = new String(template.readAllBytes(), StandardCharsets.UTF_8)
                    .replace("TRIGGER", trigger)
                    .replace("BROKER", broker)
                    .replace(
                            "CHECKPOINTS", folder.resolve("checkpoints").toUri().toASCIIString());
            return Files.writeString(folder.resolve("job.yaml"), manifest);
        }
    }

    Ledger ledger() {
        return ledger;
    }

    long sent() {
        return sent;
    }

    /** A send that failed would show as a difference in the ledger. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void sendOrders(long count) {
        for (long i = 0; i < count; i++) {
            String customer = "customer-" + random.nextInt(CUSTOMERS);
            BigDecimal amount = BigDecimal.valueOf(100 + random.nextInt(20_000), 2);
            boolean paid = random.nextInt(10) > 0;
            if (paid) {
                ledger.addPaidOrder(customer, amount);
            }
            String order = JSON.createObjectNode()
                    .put("customer", customer)
                    .put("status", paid ? "paid" : "cancelled")
                    .put("amount", amount)
                    .toString();
            producer.send(new ProducerRecord<>(ORDERS, (int) (sent++ % PARTITIONS), null, order));
        }
    }

    void flushOrders() {
        producer.flush();
    }

    /** Reads the totals that have been committed, waiting a moment if there are none. */
    void readTotals() throws IOException {
        for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(50))) {
            JsonNode row = JSON.readTree(record.value());
            ledger.addResult(new Ledger.Total(
                    row.path("customer").asText(),
                    row.path("paid_orders").asLong(),
                    row.path("revenue").decimalValue()));
        }
    }

    boolean hasReadAllTotals() {
        return consumer.endOffsets(List.of(TOTALS)).values().stream().allMatch(end -> consumer.position(TOTALS) >= end);
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        consumer.close();
    }
}
