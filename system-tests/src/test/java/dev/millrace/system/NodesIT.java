package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.system.rig.Command;
import dev.millrace.system.rig.Feed;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Installed;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.Kubectl;
import dev.millrace.system.rig.Outage;
import dev.millrace.system.rig.Patience;
import dev.millrace.system.rig.Pod;
import dev.millrace.system.rig.Slow;
import dev.millrace.system.rig.WordCount;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** Nodes are drained and lost. The operator's own node stays well. */
@Slow
@Isolated
@ExtendWith(Installed.class)
class NodesIT {
    private static final String TWO_PODS = "parallelism: {desired: 2, slotsPerPod: 2}\n";

    /** For the broker to look for expired transactions, and for the test to look at the broker. */
    private static final Duration SLACK = Duration.ofSeconds(10);

    private final Installation installation;
    private final Kubectl kubectl;
    private String safe;
    private String victim;

    NodesIT(Installation installation) {
        this.installation = installation;
        kubectl = installation.kubectl();
    }

    @BeforeEach
    void chooseNodes() {
        Outage.assumeLocalCluster();
        safe = installation.operatorPods().get(0).node();
        victim = safe.equals("node-1") ? "node-2" : "node-1";
        assumeTrue(kubectl.exists("node/node-2"), "the cluster has one node");
    }

    @AfterEach
    void restoreNodes() {
        if (victim != null && kubectl.exists("node/node-2")) {
            kubectl.run("uncordon", safe, victim);
            eventually(() ->
                    assertThat(kubectl.get("node/" + victim).at("/spec/taints")).isEmpty());
        }
    }

    @Test
    void drainingANodeMovesOneWorkerAtATime() {
        WordCount words = new WordCount(installation, "drained").withTopics(2);
        Job job = startOnTheVictim(words, TWO_PODS);
        String own = "millrace.dev/job=" + job.name();
        eventually(() -> assertThat(kubectl.run(
                        "get", "pdb", "--selector", own, "-o", "jsonpath={.items[*].status.disruptionsAllowed}"))
                .isEqualTo("1"));

        try (Feed steady = words.feed(0, 1)) {
            Command drain =
                    kubectl.attempt("drain", victim, "--pod-selector", own, "--delete-emptydir-data", "--timeout=4m");

            assertThat(drain.output()).contains("drained");
            assertThat(drain.err()).contains("disruption budget");
            job.awaitSlots(2, 2, 2);
            assertThat(job.workers()).extracting(Pod::node).containsOnly(safe);
        }
        words.awaitExactResults();
        job.discard();
    }

    @Test
    void aLostNodesPartitionsMoveToTheLiveSlots() {
        WordCount words = new WordCount(installation, "lost").withTopics(2);
        Job job = words.apply(TWO_PODS + """
                pod:
                  affinity:
                    podAntiAffinity:
                      requiredDuringSchedulingIgnoredDuringExecution:
                        - topologyKey: kubernetes.io/hostname
                          labelSelector: {matchLabels: {millrace.dev/job: lost, app.kubernetes.io/component: worker}}
                """);
        try (Feed steady = words.feed(0, 1)) {
            job.awaitSlots(2, 2, 2);
            words.awaitCatchUp();

            try (Outage lost = Outage.ofNode(victim)) {
                job.awaitStatus(status -> {
                    assertThat(status.path("phase").asText()).isEqualTo("Running");
                    assertThat(status.path("stages").findValuesAsText("limitedBy"))
                            .containsOnly("live");
                });
                words.awaitCatchUp();
                // The pod is taken off the node without the node's word, and its successor fits nowhere.
                job.awaitReason("Unschedulable");
            }

            job.awaitSlots(2, 2, 2);
        }
        words.awaitExactResults();
        job.discard();
    }

    @Test
    void aPodThatLingersInTerminatingIsNamedAndTheJobRestartsUnaided() {
        WordCount words = new WordCount(installation, "lingering").withTopics(1);
        Job job = startOnTheVictim(words, "{}");
        Pod old = job.workers().get(0);
        kubectl.run("cordon", victim);

        try (Feed steady = words.feed(0);
                Outage lost = Outage.ofNode(victim)) {
            kubectl.run("delete", "pod", old.name(), "--wait=false");

            job.awaitStatus(
                    status -> assertThat(status.path("message").asText()).contains("waiting for pod " + old.name()));
            job.awaitSettled();
            assertThat(job.workers()).extracting(Pod::node).containsExactly(safe);
            words.awaitCatchUp();
        }
        words.awaitExactResults();
        job.discard();
    }

    @Test
    void noTransactionOutlivesAWorkerThatIsLostScaledAwayOrDeleted() {
        WordCount words = new WordCount(installation, "transactions").withTopics(2);
        Job job = startOnTheVictim(words, TWO_PODS + "batch: {maxDuration: 3s}");
        try (Feed steady = words.feed(0, 1)) {
            eventually(() -> {
                Patience.asSoonAs(() -> assertThat(job.openTransactions()).isNotEmpty());
                try (Outage lost = Outage.ofNode(victim)) {
                    List<TransactionDescription> open = job.openTransactions();
                    assertThat(open)
                            .as("transactions that the outage has caught")
                            .isNotEmpty();
                    awaitNoTransaction(
                            words,
                            Duration.ofMillis(open.get(0).transactionTimeoutMs())
                                    .plus(SLACK));
                }
            });
            job.awaitSettled();

            kubectl.run("scale", job.resource(), "--replicas=1");
            job.awaitSlots(1, 1, 1);
        }
        words.awaitExactResults();
        awaitNoTransaction(words, SLACK);

        try (Feed steady = words.feed(0, 1)) {
            job.edit("deletionPolicy: Delete");
            job.deleteLeavingNothing();
            awaitNoTransaction(words, SLACK);
        }
    }

    private void awaitNoTransaction(WordCount words, Duration limit) {
        Patience.within(limit, () -> {
            assertThat(words.job().openTransactions()).isEmpty();
            assertThat(words.outputs()).noneMatch(installation.broker()::holdsReadersBack);
        });
    }

    private Job startOnTheVictim(WordCount words, String spec) {
        kubectl.run("cordon", safe);
        words.send(1_000, 0);
        Job job = words.apply(spec);
        job.awaitSettled();
        words.awaitExactResults();
        kubectl.run("uncordon", safe);
        return job;
    }
}
