package dev.millrace.testkit;

import dev.millrace.embedded.EmbeddedKafka;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * One broker for all tests of a JVM, started on first use and removed at exit. Tests keep apart by {@link
 * Topics#createUnique}. One that stops a broker starts an {@link EmbeddedKafka} of its own.
 */
public final class SharedKafka {
    private static @Nullable EmbeddedKafka broker;

    private SharedKafka() {}

    public static synchronized String bootstrapServers() {
        if (broker == null) {
            broker = start();
        }
        return broker.bootstrapServers();
    }

    private static EmbeddedKafka start() {
        try {
            Path folder = Files.createTempDirectory("millrace-kafka");
            EmbeddedKafka kafka = EmbeddedKafka.start(folder);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(kafka, folder), "kafka-shutdown"));
            return kafka;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void remove(EmbeddedKafka kafka, Path folder) {
        kafka.close();
        try {
            Utils.delete(folder.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
