package dev.millrace.bench.driver;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The BENCH_* variables that the harness sets, and Kafka clients for the broker that they name. */
public final class Env {
    public static final int PARTITIONS = 4;
    public static final String ID = get("ID");
    public static final String OUTPUT = get("OUTPUT");
    public static final String WORKLOAD = get("WORKLOAD");

    private Env() {}

    public static String get(String name) {
        return Objects.requireNonNull(
                System.getenv("BENCH_" + name), "BENCH_" + name + " is not set; use benchmarks/run");
    }

    public static int number(String name) {
        return Integer.parseInt(get(name));
    }

    /** The topic of one of the workload's sources. */
    public static String topic(String source) {
        return source + "-" + ID;
    }

    /** Settings are written {@code key=value,key=value}. */
    static Map<String, Object> config(String settings) {
        Map<String, Object> config = new HashMap<>(Map.of("bootstrap.servers", get("BOOTSTRAP")));
        for (String setting : settings.split(",")) {
            String[] pair = setting.split("=", 2);
            config.put(pair[0], pair[1]);
        }
        return config;
    }

    public static KafkaProducer<byte[], byte[]> producer(String settings) {
        return new KafkaProducer<>(config(settings), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A producer whose transaction may stay open while an engine starts and warms up. */
    public static KafkaProducer<byte[], byte[]> loader() {
        var producer = producer(get("PRODUCER") + ",transaction.timeout.ms=900000,transactional.id=load-" + ID);
        producer.initTransactions();
        return producer;
    }

    static KafkaConsumer<byte[], byte[]> consumer() {
        var config = config(get("CONSUMER") + ",auto.offset.reset=earliest");
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }
}
