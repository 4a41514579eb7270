package dev.millrace.connectors.kafka;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The writing half of a {@link SlotClient}, whose methods these are. */
interface Outbox {
    void ensureProducer();

    void send(ProducerRecord<byte[], byte[]> record);

    void whenDelivered(Runnable action);

    boolean commit(Map<TopicPartition, OffsetAndMetadata> offsets);

    void abort();

    /** Closing in good order, with time to spare, aborts an open transaction. */
    void close(Duration timeout);

    static KafkaProducer<byte[], byte[]> producer(Map<String, Object> config) {
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }
}
