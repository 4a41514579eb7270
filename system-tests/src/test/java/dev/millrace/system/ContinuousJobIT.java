package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.system.rig.Firewall;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Installed;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.Kubectl;
import dev.millrace.system.rig.Pod;
import dev.millrace.system.rig.WordCount;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;

/** The life of one word count. The tests share the job, since starting one is slow; each also runs alone. */
@ExtendWith(Installed.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ContinuousJobIT {
    private static final String SPEC = "parallelism: {desired: 3, shufflePartitions: 2}";

    private final Installation installation;
    private final Kubectl kubectl;
    private final WordCount words;
    private final Job job;

    ContinuousJobIT(Installation installation) {
        this.installation = installation;
        kubectl = installation.kubectl();
        words = new WordCount(installation, "words").withTopics(2);
        job = words.job();
    }

    @BeforeAll
    void apply() {
        words.send(10_000, 0, 1);
        words.apply(SPEC);
    }

    @BeforeEach
    void awaitReady() {
        kubectl.run("wait", job.resource(), "--for=condition=Ready", "--timeout=5m");
    }

    @Test
    @Order(1)
    void countsEveryWordExactlyOnceIn512Mi() {
        words.awaitExactResults();

        assertThat(job.workers()).singleElement().satisfies(worker -> {
            assertThat(worker.memoryLimit()).isEqualTo("512Mi");
            assertThat(worker.restarts()).isZero();
            assertThat(kubectl.run("logs", worker.name())).doesNotContain("WARN", "ERROR");
            System.out.printf("The word count's pod peaked at %d of 512 MiB%n", kubectl.peakMemory(worker));
        });
    }

    @Test
    @Order(2)
    void kubectlGetShowsHowTheJobIsDoing() {
        eventually(() -> assertThat(kubectl.run("get", "sj", job.name()).lines())
                .satisfiesExactly(
                        header -> assertThat(header).matches("NAME +PHASE +PODS +SLOTS +LAG +CHECKPOINT +AGE"),
                        row -> assertThat(row).matches("words +Running +1/1 +4/4 +0 +\\d\\w+ +\\d\\w+")));
        assertThat(kubectl.run("get", "sj", job.name(), "-o", "wide")).contains("REASON");
        assertThat(job.events()).contains("Running");
    }

    @Test
    @Order(3)
    void theLiveSpecIsTheAppliedOne() {
        assertThat(kubectl.get(job.resource()).path("spec"))
                .isEqualTo(words.manifest(SPEC).path("spec"));
    }

    @Test
    @Order(4)
    void aKilledPodComesBackWithItsStateFromTheBucket() {
        // Once the start of the shuffle is gone, no replay can rebuild the counts; and the pod takes its disk with it.
        eventually(() -> {
            words.send(50, 0, 1);
            assertThat(job.internalTopics())
                    .flatMap(installation.broker()::startOffsets)
                    .isNotEmpty()
                    .doesNotContain(0L);
        });
        assertThat(job.storedObjects()).isNotEmpty();
        Pod killed = job.workers().get(0);

        words.send(5_000, 0);
        kubectl.run("delete", "pod", killed.name(), "--force", "--grace-period=0");
        words.send(5_000, 1);

        eventually(() -> assertThat(job.workers()).hasSize(1).doesNotContain(killed));
        job.awaitPhase("Running");
        words.send(1_000, 0, 1);
        words.awaitExactResults();
    }

    @Test
    @Order(5)
    void aRefusedEditLeavesTheJobRunning() {
        List<Pod> workers = job.workers();

        job.edit(words.sinks(WordCount.COUNT_SQL.replace("COUNT(*)", "MAX(s.id)")));

        assertThat(job.awaitReason("PlanChanged").path("phase").asText()).isEqualTo("Running");
        words.send(1_000, 0, 1);
        words.awaitExactResults();

        job.edit(words.sinks(WordCount.COUNT_SQL));
        job.awaitStatus(status -> assertThat(status.path("reason").asText()).isEmpty());
        assertThat(job.workers()).isEqualTo(workers);
    }

    @Test
    @Order(6)
    void anAddedPartitionGetsASlotAndIsReadFromItsStart() {
        installation.broker().growTopic(words.input(), 3);
        words.send(1_000, 2);

        awaitSlots(2, 3, 2);
        words.send(1_000, 0, 1, 2);
        words.awaitExactResults();
    }

    @Test
    @Order(7)
    void kubectlScaleChangesTheSlotsAndKeepsTheState() {
        kubectl.run("scale", job.resource(), "--replicas=1");
        words.send(1_000, 0, 1);

        JsonNode status = awaitSlots(1, 1, 1);
        assertThat(status.path("stages").findValuesAsText("limitedBy")).containsOnly("desired");
        words.send(1_000, 0, 1);
        words.awaitExactResults();
    }

    @Test
    @Order(8)
    void aWorkerThatTheOperatorCannotReachIsReportedAndKeepsWorking() {
        assumeTrue(Firewall.isAvailable(), "only the local cluster's network can be cut");
        List<Pod> workers = job.workers();

        try (Firewall cut = Firewall.between(installation.operatorPods().get(0), workers.get(0))) {
            JsonNode status = job.awaitReason("WorkerUnreachable");
            assertThat(status.path("message").asText()).contains(workers.get(0).name());
            assertThat(status.has("lag")).as("a stale lag").isFalse();
            words.send(1_000, 0, 1);
            words.awaitExactResults();
        }

        job.awaitPhase("Running");
        assertThat(job.workers()).isEqualTo(workers);
    }

    @Test
    @Order(9)
    void deletingTheJobRemovesItsPodsTopicsGroupsAndCheckpoints() {
        assertThat(job.internalTopics()).isNotEmpty();
        assertThat(job.groups()).isNotEmpty();
        assertThat(job.storedObjects()).isNotEmpty();
        words.awaitExactResults();

        job.deleteLeavingNothing();

        words.assertExactResults();
    }

    private JsonNode awaitSlots(int pods, int sourceSlots, int shuffleSlots) {
        return job.awaitStatus(status -> {
            assertThat(status.path("phase").asText()).isEqualTo("Running");
            assertThat(status.path("stages").findValues("liveSlots"))
                    .extracting(JsonNode::asInt)
                    .containsExactly(sourceSlots, shuffleSlots);
            assertThat(job.workers()).hasSize(pods);
        });
    }
}
