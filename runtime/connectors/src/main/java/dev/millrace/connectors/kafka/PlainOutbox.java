package dev.millrace.connectors.kafka;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.jspecify.annotations.Nullable;

/** Sends without transactions, and commits offsets once the brokers have all that was sent before. */
final class PlainOutbox implements Outbox {
    private final Consumer<?, ?> member;
    private final Map<String, Object> config;
    private @Nullable Line line;

    PlainOutbox(Consumer<?, ?> member, Map<String, Object> config) {
        this.member = member;
        this.config = config;
    }

    @Override
    public void ensureProducer() {
        if (line == null) {
            line = new Line(Outbox.producer(config));
        }
        line.check();
    }

    private Line line() {
        return Objects.requireNonNull(line, "no producer");
    }

    @Override
    public void send(ProducerRecord<byte[], byte[]> record) {
        line().send(record);
    }

    @Override
    public void whenDelivered(Runnable action) {
        line().endParcel(action);
    }

    @Override
    public boolean commit(Map<TopicPartition, OffsetAndMetadata> offsets) {
        line().producer.flush();
        line().check();
        try {
            member.commitSync(offsets, ClientSettings.FAILURE_DETECTION);
            return true;
        } catch (CommitFailedException | RebalanceInProgressException e) {
            return false;
        }
    }

    @Override
    public void abort() {
        // What has been sent stands.
    }

    @Override
    public void close(Duration timeout) {
        Line closing = line;
        line = null;
        if (closing != null) {
            closing.producer.close(timeout);
        }
    }

    /** One producer, up to its first failure. */
    private static final class Line {
        private final KafkaProducer<byte[], byte[]> producer;
        private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
        private Parcel parcel = new Parcel();

        Line(KafkaProducer<byte[], byte[]> producer) {
            this.producer = producer;
        }

        @SuppressWarnings("FutureReturnValueIgnored") // The parcel hears of the outcome.
        void send(ProducerRecord<byte[], byte[]> record) {
            parcel.pending.incrementAndGet();
            try {
                producer.send(record, parcel);
            } finally {
                // The failure of an earlier record says more than that it has closed the producer.
                check();
            }
        }

        void endParcel(Runnable action) {
            parcel.action = action;
            parcel.arrive();
            parcel = new Parcel();
        }

        void check() {
            Exception first = failure.get();
            if (first != null) {
                throw new KafkaException(first);
            }
        }

        /** Records whose delivery is awaited together. */
        private final class Parcel implements Callback {
            /** Counts the parcel's end too. */
            private final AtomicInteger pending = new AtomicInteger(1);

            private volatile Runnable action = () -> {};

            @Override
            public void onCompletion(RecordMetadata delivered, @Nullable Exception cause) {
                if (cause == null) {
                    arrive();
                } else if (failure.compareAndSet(null, cause)) {
                    // Nothing may follow a lost record: a watermark that passed it would make it late when it is sent
                    // again.
                    producer.close(Duration.ZERO);
                }
            }

            void arrive() {
                if (pending.decrementAndGet() == 0) {
                    action.run();
                }
            }
        }
    }
}
