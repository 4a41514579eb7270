package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.system.rig.Feed;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Installed;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.Outage;
import dev.millrace.system.rig.Patience;
import dev.millrace.system.rig.Slow;
import dev.millrace.system.rig.WordCount;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** Kafka goes away. */
@Slow
@Isolated
@ExtendWith(Installed.class)
class BrokerOutageIT {

    @Test
    void aJobRecoversFromALongOutageDuringWhichTheOperatorRestarts(Installation installation) {
        Outage.assumeLocalCluster();
        WordCount words = new WordCount(installation, "outage").withTopics(1);
        words.send(1_000, 0);
        Job job = words.apply("batch: {maxDuration: 3s}");
        job.awaitSettled();
        String leader = installation.leader();
        try (Outage network = cutOffWithinATransaction(installation, words)) {
            try (Outage kafka = Outage.ofKafka()) {
                job.awaitReason("KafkaUnavailable");
                installation.killOperator();
                eventually(() -> assertThat(installation.leader()).isNotEmpty().isNotEqualTo(leader));
                // Longer than a deleted topic takes to cancel a job here, and than several of the longest back-offs.
                Patience.throughout(
                        Duration.ofSeconds(35),
                        () -> assertThat(job.status().path("phase").asText()).isEqualTo("Recovering"));
            }
            eventually(
                    () -> assertThat(installation.broker().leadsAllPartitions()).isTrue());
        }

        job.awaitSettled();
        words.send(1_000, 0);
        words.awaitExactResults();
        job.discard();
    }

    /**
     * A lone Kafka 4.4 broker that is stopping takes its leaderless partitions for deleted (KAFKA-20734), and drops the markers
     * of a transaction that completes just then, which hangs for ever. So the pods lose the broker before it stops, with a
     * transaction open and none completing, and get it back only once it serves.
     */
    private static Outage cutOffWithinATransaction(Installation installation, WordCount words) {
        Job job = words.job();
        try (Feed steady = words.feed(0)) {
            for (int attempt = 0; attempt < 5; attempt++) {
                Patience.asSoonAs(() -> assertThat(job.openTransactions()).isNotEmpty());
                Outage cut = Outage.ofKafkaForPods(installation.settings());
                Patience.untilSteady(() -> assertThat(installation.broker().completingTransactions())
                        .isEmpty());
                if (!job.openTransactions().isEmpty()) {
                    return cut;
                }
                cut.close();
            }
        }
        throw new AssertionError("every cut came between two transactions");
    }
}
