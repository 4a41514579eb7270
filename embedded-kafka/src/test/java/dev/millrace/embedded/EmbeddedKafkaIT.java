package dev.millrace.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedKafkaIT {
    @Test
    void keepsItsAddressSettingsAndRecordsAcrossARestart(@TempDir Path folder) throws Exception {
        try (EmbeddedKafka kafka = EmbeddedKafka.start(folder, Map.of("num.partitions", "3"))) {
            Map<String, Object> client = Map.of("bootstrap.servers", kafka.bootstrapServers());
            try (Admin admin = Admin.create(client)) {
                admin.createTopics(List.of(new NewTopic("kept", Optional.empty(), Optional.empty())))
                        .all()
                        .get();
            }
            assertThat(appendToLastPartition(client)).isZero();

            kafka.stop();
            kafka.restart();

            assertThat(appendToLastPartition(client)).isOne();
        }
    }

    private static long appendToLastPartition(Map<String, Object> client) throws Exception {
        try (var producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
            return producer.send(new ProducerRecord<>("kept", 2, "key", "value"))
                    .get()
                    .offset();
        }
    }
}
