package dev.millrace.cli;

import static dev.millrace.cli.Call.millrace;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiffCommandTest extends JobFiles {
    private static final String BY_QUANTITY =
            TOTALS.replace("SELECT region,", "SELECT qty AS region,").replace("BY region", "BY qty");

    private Call diff(String before, String after) throws IOException {
        return millrace("diff", write("old.yaml", before), write("new.yaml", after));
    }

    @Test
    void saysWhatIsKept() throws IOException {
        Call call = diff(
                with(TOTALS, "parallelism: {shufflePartitions: 2}"),
                with(
                        TOTALS.replace("AS units", "AS units, MAX(qty) AS most")
                                .replace("topic: orders", "topic: sales"),
                        "parallelism: {shufflePartitions: 5}"));

        assertThat(call.status()).isZero();
        assertThat(call.rows())
                .containsExactly(
                        "totals.aggregate-1: state kept, and migrated; MAX(qty) starts empty; each row in sink totals stays as it is until it next changes",
                        "shufflePartitions: from 2 to 5; the state is redistributed",
                        "source orders: leaves topic orders, and reads sales from its startingOffsets");
    }

    @Test
    void failsOnAnEditThatWouldBeRefused() throws IOException {
        Call call = diff(TOTALS, BY_QUANTITY);

        assertThat(call.status()).isEqualTo(1);
        assertThat(call.rows())
                .containsExactly(
                        "totals.aggregate-1: incompatible; its key was (region STRING), and would be (qty BIGINT)");
        assertThat(call.err()).contains("IncompatibleState", "spec.upgrade.onIncompatible: DropState");
    }

    @ParameterizedTest
    @ValueSource(strings = {"upgrade: {onIncompatible: DropState}", "reset: {nonce: 1, to: earliest, state: Drop}"})
    void saysWhatIsDroppedOnRequest(String request) throws IOException {
        Call call = diff(TOTALS, with(BY_QUANTITY, request));

        assertThat(call.status()).isZero();
        assertThat(call.out()).startsWith("totals.aggregate-1: state dropped");
    }

    @Test
    void refusesAnotherCheckpointLocation() throws IOException {
        String before = with(TOTALS, "checkpoint: {location: 's3://state/one'}");

        assertThat(diff(before, before.replace("one", "one/")).status()).isZero();
        Call moved = diff(before, before.replace("one", "two"));
        assertThat(moved.status()).isEqualTo(1);
        assertThat(moved.err()).contains("PlanChanged", "s3://state/one");
    }

    @Test
    void namesTheFileThatIsWrong() throws IOException {
        Call call = diff(TOTALS, TOTALS.replace("SUM(qty)", "SUM(amount)"));

        assertThat(call.status()).isEqualTo(1);
        assertThat(call.err()).contains("InvalidSql", "new.yaml:");
        assertThat(millrace("diff", "-", "-").status()).isEqualTo(2);
    }
}
