package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Installed;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.Kubectl;
import dev.millrace.system.rig.Pod;
import dev.millrace.system.rig.WordCount;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** Whatever happens to the operator, a running job does not notice. Runs after the other classes, and alone. */
@Isolated
@ExtendWith(Installed.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperatorIT {
    private final Installation installation;
    private final Kubectl kubectl;
    private final WordCount words;
    private List<Pod> workers;

    OperatorIT(Installation installation) {
        this.installation = installation;
        kubectl = installation.kubectl();
        words = new WordCount(installation, "bystander").withTopics(1);
    }

    @BeforeAll
    void startAJob() {
        words.apply("{}").awaitPhase("Running");
        workers = words.job().workers();
    }

    @Test
    @Order(1)
    void hasDoneAllItsWorkIn256Mi() {
        assertThat(installation.operatorPods()).singleElement().satisfies(operator -> {
            assertThat(operator.memoryLimit()).isEqualTo("256Mi");
            assertThat(operator.restarts()).isZero();
            System.out.printf("The operator's pod peaked at %d of 256 MiB%n", kubectl.peakMemory(operator));
            assertThat(kubectl.run("logs", operator.name())).doesNotContain("WARNING:", "ERROR");
        });
    }

    @Test
    @Order(2)
    void aRestartRestartsNoWorker() {
        Pod operator = installation.operatorPods().get(0);

        kubectl.run("delete", "pod", operator.name(), "--force", "--grace-period=0");

        eventually(() -> assertThat(installation.leader()).isNotEmpty().isNotEqualTo(operator.name()));
        assertTheJobRunsOnAndIsWatched();
    }

    @Test
    @Order(3)
    void aStandbyTakesOverFromTheLeader() {
        String leader = installation.leader();
        installation.install("--set", "replicas=2");
        List<String> both = installation.operatorPods().stream().map(Pod::name).toList();
        assertThat(both).hasSize(2).contains(leader);
        assertThat(installation.leader()).isEqualTo(leader);

        // Scaling down removes the cheapest pod, and starts no other that could take the lease.
        kubectl.run("annotate", "pod", leader, "controller.kubernetes.io/pod-deletion-cost=-1");
        installation.install();

        eventually(() -> assertThat(installation.leader()).isIn(both).isNotEqualTo(leader));
        assertTheJobRunsOnAndIsWatched();
    }

    @Test
    @Order(4)
    void uninstallingKeepsTheCrdAndTheJob() {
        installation.helm().uninstall();
        try {
            assertThat(kubectl.exists(Installation.OPERATOR)).isFalse();
            assertThat(kubectl.get(Installation.CRD)
                            .at("/metadata/deletionTimestamp")
                            .asText())
                    .isEmpty();
            words.send(100, 0);
            words.awaitExactResults();
        } finally {
            installation.install();
        }
        assertTheJobRunsOnAndIsWatched();
    }

    @Test
    @Order(5)
    void anUpgradeToAllNamespacesAndOtherDefaultsMovesNoJob() {
        assumeTrue(installation.settings().wholeCluster(), "MILLRACE_TEST_WHOLE_CLUSTER is not true");
        Kubectl other = installation.anotherNamespace("other");
        WordCount elsewhere = new WordCount(installation, other, "bystander").withTopics(1);
        Job job = elsewhere.apply("{}");
        elsewhere.send(100, 0);
        assertTheJobRunsOnAndIsWatched();
        assertThat(other.get(job.resource()).has("status")).isFalse();

        installation.install("--set", "watchNamespace=", "--set", "defaults.pod.resources.limits.memory=600Mi");

        elsewhere.awaitExactResults();
        assertThat(job.workers()).extracting(Pod::memoryLimit).containsExactly("600Mi");
        assertTheJobRunsOnAndIsWatched();
    }

    /** Only a leading operator can bring the status up to date with input sent now. */
    private void assertTheJobRunsOnAndIsWatched() {
        words.send(100, 0);
        words.awaitExactResults();
        words.job().awaitStatus(status -> {
            assertThat(status.path("phase").asText()).isEqualTo("Running");
            assertThat(status.path("progress")).anySatisfy(partition -> {
                assertThat(partition.path("topic").asText()).isEqualTo(words.input());
                assertThat(partition.path("offset").asInt()).isEqualTo(words.sent());
            });
        });
        assertThat(words.job().workers()).isEqualTo(workers);
    }
}
