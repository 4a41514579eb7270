package dev.millrace.connectors.kafka;

import dev.millrace.crd.job.KafkaSettings;
import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.apache.kafka.common.errors.InvalidTxnTimeoutException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Turns the failures of Kafka's clients into what a user can act on. */
public final class KafkaFaults {
    private KafkaFaults() {}

    /** Whether another process has taken this slot's place in its group. */
    public static boolean isReplaced(Throwable failure) {
        return isCausedBy(failure, FencedInstanceIdException.class);
    }

    /** Empty if the failure is not Kafka's. */
    public static Optional<Problem> explain(Throwable failure, KafkaSettings kafka) {
        if (!isCausedBy(failure, KafkaException.class)) {
            return Optional.empty();
        }
        Throwable root = causes(failure).reduce((outer, inner) -> inner).orElseThrow();
        String detail = root.getMessage() == null ? root.getClass().getSimpleName() : root.getMessage();
        String cluster = "Kafka at " + kafka.bootstrapServers();
        return Optional.of(
                advice(root)
                        .map(advice -> new Problem(
                                Reason.KafkaRefused, cluster + " refused the job (" + detail + "); " + advice))
                        .orElseGet(
                                () -> new Problem(
                                        Reason.KafkaUnavailable,
                                        cluster + " failed or cannot be reached (" + detail
                                                + "); the job keeps trying. If this lasts, check the brokers and spec.kafka.bootstrapServers")));
    }

    private static Optional<String> advice(Throwable root) {
        if (root instanceof AuthenticationException || root instanceof AuthorizationException) {
            return Optional.of(
                    "allow the job its topics, and the topics, groups and transactional ids that begin with spec.kafka.prefix");
        }
        if (root instanceof RecordTooLargeException) {
            return Optional.of("raise the topic's max.message.bytes, or lower batch.size in spec.kafka.properties");
        }
        if (root instanceof InvalidTxnTimeoutException) {
            return Optional.of("lower spec.batch.maxDuration, or raise the brokers' transaction.max.timeout.ms");
        }
        if (root instanceof InvalidSessionTimeoutException) {
            return Optional.of("set session.timeout.ms in spec.kafka.properties to a value that the brokers allow");
        }
        if (root instanceof InvalidConfigurationException
                || root instanceof PolicyViolationException
                || root instanceof UnsupportedVersionException) {
            return Optional.of(
                    "check spec.kafka against the cluster's version, size and policies, and the settings of the job's topics");
        }
        return Optional.empty();
    }

    static boolean isCausedBy(Throwable failure, Class<? extends Throwable> type) {
        return causes(failure).anyMatch(type::isInstance);
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(20);
    }
}
