package dev.millrace.system;

import static dev.millrace.system.rig.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.system.rig.Documents;
import dev.millrace.system.rig.Helm;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.Kubectl;
import dev.millrace.system.rig.OneJob;
import dev.millrace.system.rig.Pod;
import dev.millrace.system.rig.Slow;
import dev.millrace.system.rig.WordCount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Whatever happens to the operator, a running job does not notice. Runs after the other classes, and alone. */
@Isolated
@OneJob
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

    @AfterAll
    void discard() {
        words.job().discard();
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
    @Slow
    void aRestartRestartsNoWorker() {
        Pod operator = installation.operatorPods().get(0);

        kubectl.kill(operator);

        eventually(() -> assertThat(installation.leader()).isNotEmpty().isNotEqualTo(operator.name()));
        assertTheJobRunsOnAndIsWatched();
    }

    @Test
    @Order(3)
    @Slow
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
    @Slow
    void anUpgradeOfTheChartBringsANewFieldOfTheCrd(@TempDir Path folder) throws IOException {
        assumeTrue(installation.ownsCrd(), "the CRD was there before");
        String[] ask = {
            "patch",
            words.job().resource(),
            "--type=merge",
            "--patch",
            "{\"spec\": {\"savepoint\": {\"nonce\": 1}}}",
            "--dry-run=server",
            "-o",
            "jsonpath={.spec.savepoint}"
        };
        try {
            installation.install(chartWithout("savepoint", folder));
            eventually(() -> assertThat(kubectl.run(ask)).isEmpty());
        } finally {
            installation.install();
        }

        eventually(() -> assertThat(kubectl.run(ask)).contains("nonce"));
        assertThat(words.job().millrace("savepoint").output().strip())
                .isIn(words.job().savepoints());
        assertTheJobRunsOnAndIsWatched();
    }

    @Test
    @Order(5)
    @Slow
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
    @Order(6)
    void anUpgradeOfTheOperatorRestartsNoJob() {
        String leader = installation.leader();
        // There is only one build of the images. To the operator, another pull policy makes another image too.
        String policy = installation.settings().pullPolicy().equals("IfNotPresent") ? "Always" : "IfNotPresent";

        installation.install("--set", "image.pullPolicy=" + policy + ",defaults.checkpoint.retain=3");

        eventually(() -> assertThat(installation.leader()).isNotEmpty().isNotEqualTo(leader));
        assertTheJobRunsOnAndIsWatched();
        words.job().awaitSettled();
    }

    @Test
    @Order(7)
    @Slow
    void anUpgradeToAllNamespacesTakesUpTheirJobsAndMovesNoOther() {
        assumeTrue(installation.settings().wholeCluster(), "MILLRACE_TEST_WHOLE_CLUSTER is not true");
        Kubectl other = installation.anotherNamespace("other");
        WordCount elsewhere = new WordCount(installation, other, "bystander").withTopics(1);
        Job job = elsewhere.apply("{}");
        elsewhere.send(100, 0);
        assertTheJobRunsOnAndIsWatched();
        assertThat(other.get(job.resource()).has("status")).isFalse();

        try {
            installation.install("--set", "watchNamespace=", "--set", "defaults.pod.resources.limits.memory=600Mi");

            elsewhere.awaitExactResults();
            assertThat(job.workers()).extracting(Pod::memoryLimit).containsExactly("600Mi");
            assertTheJobRunsOnAndIsWatched();
            job.deleteLeavingSavepoints();
        } finally {
            installation.install();
        }
    }

    /** A copy of the chart, as it might have been before the spec had this field. */
    private static Path chartWithout(String field, Path folder) throws IOException {
        Path copy = folder.resolve("chart");
        try (Stream<Path> files = Files.walk(Helm.CHART)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(Helm.CHART.relativize(file)));
            }
        }
        Path file = copy.resolve("files/streamingjobs.yaml");
        JsonNode crd = Documents.yaml(Files.readString(file));
        ((ObjectNode) crd.at("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties")).remove(field);
        Files.writeString(file, crd.toString());
        return copy;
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
