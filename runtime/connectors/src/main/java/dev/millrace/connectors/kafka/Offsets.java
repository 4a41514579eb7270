package dev.millrace.connectors.kafka;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Converts between our positions and Kafka's offsets. */
final class Offsets {
    private Offsets() {}

    static Map<TopicPartition, OffsetAndMetadata> of(String topic, Map<Integer, Position> positions) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        positions.forEach((partition, position) -> offsets.put(
                new TopicPartition(topic, partition), new OffsetAndMetadata(position.offset(), position.metadata())));
        return offsets;
    }

    /** Kafka gives a null for a partition without an offset. */
    static Map<Integer, Position> positions(String topic, Map<TopicPartition, OffsetAndMetadata> offsets) {
        Map<Integer, Position> positions = new TreeMap<>();
        offsets.forEach((partition, offset) -> {
            if (offset != null && partition.topic().equals(topic)) {
                positions.put(partition.partition(), new Position(offset.offset(), offset.metadata()));
            }
        });
        return positions;
    }
}
