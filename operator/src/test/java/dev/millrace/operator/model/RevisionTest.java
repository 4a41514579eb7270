package dev.millrace.operator.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.crd.protocol.Errand;
import dev.millrace.operator.Specs;
import io.fabric8.kubernetes.api.model.ConfigMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RevisionTest {

    /** Other values would restart every running job, and orphan its objects, when the operator is upgraded. */
    @Test
    void namesStayTheSameFromReleaseToRelease() {
        assertThat(Specs.JOB.revisionMap(Specs.revision("{}").id())).isEqualTo("revenue-5fc31a-28a15ba73e");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            parallelism: {desired: 9, slotsPerPod: 1, maxPods: 2} | true
            parallelism: {shufflePartitions: 2}                   | false
            pod: {image: other}                                   | false
            restartNonce: 1                                       | false
            """)
    void onlyTheNumberOfSlotsAndPodsLeavesTheRevisionAsItIs(String patch, boolean same) {
        assertThat(Specs.revision(patch).id().equals(Specs.revision("{}").id())).isEqualTo(same);
    }

    @Test
    void aConfigMapGivesItsRevisionBackUnlessItWasChanged() {
        Revision revision = Specs.revision("pod: {env: [{name: A, value: b}]}");
        ConfigMap map = RevisionMaps.write(Specs.JOB, revision, true);
        assertThat(RevisionMaps.read(map)).contains(revision);

        map.getData().replaceAll((key, text) -> text.replace("kafka:9092", "other:9092"));
        assertThat(RevisionMaps.read(map)).isEmpty();
    }

    @Test
    void theLongestNameStillFitsLabelsAndHostNames() {
        JobId job = new JobId("shop", "a.".repeat(126) + "a", Specs.JOB.uid());

        assertThat(job.workerSet()).matches("[a-z0-9-]{1,52}");
        assertThat(job.errandPod(Errand.PREPARE, 9_999_999)).hasSizeLessThan(64);
        assertThat(job.labels(Marks.WORKER).values())
                .allMatch(label -> label.matches("[a-z0-9]([a-z0-9.-]{0,61}[a-z0-9])?"));
    }

    @Test
    void theStatusShowsNoValueThatMayBeASecret() {
        JsonNode defaults = Specs.patched(
                Specs.DEFAULTS,
                "{kafka: {properties: {a: hunter2}}, pod: {env: [{name: A, value: hunter2}], annotations: {a: hunter2}}}");

        JsonNode shown = ShownDefaults.of(defaults);

        assertThat(shown.toString()).contains("kafka:9092").doesNotContain("hunter2");
        assertThat(ShownDefaults.recover(shown, defaults)).isEqualTo(defaults);
    }
}
