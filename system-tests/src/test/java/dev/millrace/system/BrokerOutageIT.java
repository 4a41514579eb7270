package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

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
        Job job = words.apply("{}");
        job.awaitSettled();
        String leader = installation.leader();
        words.send(5_000, 0);

        try (Outage kafka = Outage.ofKafka()) {
            job.awaitReason("KafkaUnavailable");
            installation.killOperator();
            eventually(() -> assertThat(installation.leader()).isNotEmpty().isNotEqualTo(leader));
            // Longer than a deleted topic takes to cancel a job here, and than several of the longest back-offs.
            Patience.throughout(
                    Duration.ofSeconds(35),
                    () -> assertThat(job.status().path("phase").asText()).isEqualTo("Recovering"));
        }

        job.awaitSettled();
        words.send(1_000, 0);
        words.awaitExactResults();
        job.discard();
    }
}
