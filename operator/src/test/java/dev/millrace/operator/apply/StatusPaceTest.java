package dev.millrace.operator.apply;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.crd.status.JobStatus;
import dev.millrace.operator.Specs;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusPaceTest {
    private static final Instant WRITTEN = Instant.parse("2026-01-05T10:00:00Z");
    private static final JsonNode STORED = Specs.yaml("""
            {phase: Running, observedGeneration: 1, conditions: [], pods: {live: 1, planned: 1, summary: 1/1},
             stages: [], lag: 5, ledger: {errands: 1, workers: []}}
            """);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                    | 3600 | false
            lag: 6                | 9    | false
            lag: 6                | 10   | true
            latencies: {e2eLatencyMs: {p99: 7}} | 9  | false
            latencies: {e2eLatencyMs: {p99: 7}} | 10 | true
            message: other words  | 1    | false
            lag: null             | 0    | true
            phase: Recovering     | 0    | true
            reason: Crashed       | 0    | true
            observedGeneration: 2 | 0    | true
            pods: {live: 0}       | 0    | true
            ledger: {errands: 2}  | 0    | true
            """)
    void figuresWaitForTheirIntervalAndNothingElseDoes(String change, int secondsLater, boolean due) {
        ObjectMapper json = new ObjectMapper();
        JobStatus stored = json.convertValue(STORED, JobStatus.class);
        JobStatus next = json.convertValue(Specs.patched(STORED, change), JobStatus.class);

        assertThat(StatusPace.isDue(stored, next, WRITTEN, WRITTEN.plusSeconds(secondsLater)))
                .isEqualTo(due);
    }
}
