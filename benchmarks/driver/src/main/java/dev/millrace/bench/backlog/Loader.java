package dev.millrace.bench.backlog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.bench.driver.Env;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Writes the input in transactions, which an engine cannot read until they are released. */
final class Loader {
    private final Producer<byte[], byte[]> producer = Env.loader();
    private final CRC32C checksum = new CRC32C();
    private long records;

    /** Returns how many records were written. */
    long load(Consumer<Loader> input) {
        long before = records;
        producer.beginTransaction();
        input.accept(this);
        producer.flush();
        return records - before;
    }

    void release() {
        producer.commitTransaction();
    }

    /** Without a partition, the key chooses one. */
    void send(String topic, @Nullable Integer partition, long key, CharSequence json) {
        byte[] value = json.toString().getBytes(US_ASCII);
        checksum.update(value);
        records++;
        producer.send(new ProducerRecord<>(topic, partition, Long.toString(key).getBytes(US_ASCII), value));
    }

    /** Tells this input from any other. */
    String fingerprint() {
        return records + "-" + Long.toHexString(checksum.getValue());
    }
}
