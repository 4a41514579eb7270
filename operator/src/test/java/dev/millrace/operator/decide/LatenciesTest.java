package dev.millrace.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.millrace.crd.protocol.LatencyReport;
import dev.millrace.crd.protocol.ProtocolJson;
import dev.millrace.crd.status.Latencies;
import dev.millrace.crd.status.Latencies.Percentiles;
import dev.millrace.crd.status.Phase;
import dev.millrace.operator.Specs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LatenciesTest {
    private final World world = World.running("parallelism: {slotsPerPod: 2}");

    @Test
    void percentilesAreOverTheRecordsOfAllWorkers() throws JsonProcessingException {
        report(0, "{sourceQueuing: {counts: {1: 9}}, processing: {counts: {3: 90}}, e2e: {counts: {10: 50, 20: 40}}}");
        report(1, "{sourceQueuing: {counts: {}}, processing: {counts: {7: 10}}, e2e: {counts: {30: 5, 40: 4, 50: 1}}}");

        assertThat(world.settle().status.latencies())
                .isEqualTo(new Latencies(
                        new Percentiles(3, 3, 7, 7), new Percentiles(1, 1, 1, 1), new Percentiles(10, 20, 30, 40)));
    }

    @Test
    void theyAreBlankedWhileATaskIsMissingAndWithoutRecords() throws JsonProcessingException {
        report(1, "e2e: {counts: {5: 1}}");
        assertThat(world.settle().status.latencies()).isNotNull();

        assertThat(world.evict(0).round().status.latencies()).isNull();
        assertThat(world.settle().status.latencies()).isNotNull();

        world.latencies.clear();
        assertThat(world.settle().status.latencies()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{e2e: {}, processing: {counts: null}}",
                "e2e: {counts: {1: null}}",
                "{e2e: {counts: {1: -100}}, processing: {counts: {1: 0}}}",
                "e2e: {counts: {1: 9223372036854775807, 5: 9223372036854775807}}",
                "e2e: {counts: {-9223372036854775808: 1, 9223372036854775807: 1}}"
            })
    void anAbsurdHistogramLeavesTheOthersAsTheyAre(String absurd) throws JsonProcessingException {
        report(0, absurd);
        report(1, "e2e: {counts: {5: 1000}}");

        assertThat(world.settle().status.phase()).isEqualTo(Phase.Running);
        assertThat(world.status.latencies()).isEqualTo(new Latencies(null, null, new Percentiles(5, 5, 5, 5)));
    }

    private void report(int ordinal, String yaml) throws JsonProcessingException {
        world.latencies.put(ordinal, ProtocolJson.read(Specs.yaml(yaml).toString(), LatencyReport.class));
    }
}
