package dev.millrace.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.system.rig.Documents;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Installed;
import dev.millrace.system.rig.Kubectl;
import dev.millrace.system.rig.Patience;
import dev.millrace.system.rig.WordCount;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the API server holds and allows once the chart is installed. */
@ExtendWith(Installed.class)
class InstallationIT {
    private final Installation installation;
    private final Kubectl kubectl;

    InstallationIT(Installation installation) {
        this.installation = installation;
        kubectl = installation.kubectl();
    }

    @Test
    void kubectlExplainsEveryFieldOfTheSpec() {
        Patience.eventually(() -> assertThat(kubectl.run("explain", "streamingjob.spec.checkpoint"))
                .contains("location", "interval", "maxReplay")
                .doesNotContain("<no description>", "<empty>"));
        assertThat(kubectl.run("explain", "sj.spec"))
                .contains("sources", "sinks")
                .doesNotContain("<no description>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            trigger: Hourly              | spec.trigger
            parallelism: {desired: 0}    | spec.parallelism.desired
            parallelism: {desired: many} | spec.parallelism.desired
            sinks: null                  | spec.sinks
            pod: {hostNetwork: true}     | spec.pod.hostNetwork
            """)
    void theSchemaRefusesAWrongFieldByName(String spec, String field) {
        String manifest = new WordCount(installation, "refused").manifest(spec).toString();
        assertThat(kubectl.withInput(manifest, "apply", "--dry-run=server", "-f", "-")
                        .refusal())
                .contains(field);
    }

    @Test
    void theOperatorHasRightsInTheWatchedNamespaceAlone() {
        for (String words : List.of("watch streamingjobs.millrace.dev", "create pods", "create statefulsets.apps")) {
            assertThat(installation.operatorMay(kubectl.namespace(), words))
                    .as(words)
                    .isTrue();
            assertThat(installation.operatorMay("default", words)).as(words).isFalse();
        }
    }

    @Test
    void theOperatorCannotReadSecretsOrEnterPods() {
        for (String words : List.of("get secrets", "list secrets", "create pods --subresource=exec", "get nodes")) {
            assertThat(installation.operatorMay(kubectl.namespace(), words))
                    .as(words)
                    .isFalse();
        }
    }

    @Test
    void aNamespacesEditorsMayRunJobsAndItsViewersMayNot() {
        assumeTrue(installation.ownsCrd(), "the roles come with the CRD, which was there before");
        kubectl.run("create", "rolebinding", "editor", "--clusterrole=edit", "--user=editor");
        kubectl.run("create", "rolebinding", "viewer", "--clusterrole=view", "--user=viewer");
        String manifest = new WordCount(installation, "dry").manifest("{}").toString();

        Patience.eventually(() -> {
            kubectl.withInput(manifest, "create", "--as=editor", "--dry-run=server", "-f", "-")
                    .output();
            kubectl.run("get", "streamingjobs", "--as=viewer");
        });
        assertThat(kubectl.withInput(manifest, "create", "--as=viewer", "--dry-run=server", "-f", "-")
                        .refusal())
                .contains("forbidden");
    }

    @Test
    void theLiveObjectsDoNotDriftFromTheChart() {
        List<JsonNode> applied = Documents.yamlStream(installation.helm().manifest());
        assertThat(applied).isNotEmpty().allSatisfy(object -> {
            JsonNode live = kubectl.get(object.path("kind").asText() + "/"
                    + object.at("/metadata/name").asText());
            assertThat(Documents.drift(object, live)).isEmpty();
        });
    }
}
