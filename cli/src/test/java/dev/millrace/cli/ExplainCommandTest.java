package dev.millrace.cli;

import static dev.millrace.cli.Call.millrace;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainCommandTest extends JobFiles {
    @Test
    void printsTheSlotsAsJson() throws IOException {
        Call call = millrace(
                "explain",
                job(with(TOTALS, "parallelism: {desired: 5, shufflePartitions: 2}")),
                "--partitions",
                "orders=7",
                "--output",
                "json");

        assertThat(call.out()).isEqualToIgnoringWhitespace("""
                {"stages": [
                   {"name": "orders", "partitions": 7, "slots": 5, "limitedBy": "desired"},
                   {"name": "totals.aggregate-1", "partitions": 2, "slots": 2, "limitedBy": "partitions"}],
                 "slots": 7, "pods": 2}""");
    }

    @Test
    void showsStateAndArithmeticWithShufflesAsWideAsTheSource() throws IOException {
        Call call = millrace("explain", job(TOTALS), "--partitions", "orders=12", "--max-parallelism", 2);

        assertThat(call.out())
                .containsSubsequence(
                        "Stage orders",
                        "state   none",
                        "Stage totals.aggregate-1",
                        "SUM(qty) per (region STRING), kept for ever",
                        "upserts keyed by (region)",
                        "2 = min(partitions 12, desired 3, maxParallelism 2), limited by maxParallelism",
                        "Slots: 4",
                        "Pods:  1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"7", "orders=", "orders=many", "orders=99999999999"})
    void showsHowToGiveAPartitionCount(String wrong) throws IOException {
        Call call = millrace("explain", job(TOTALS), "--partitions", wrong);

        assertThat(call.status()).isEqualTo(2);
        assertThat(call.err()).contains("--partitions takes SOURCE=N, as in orders=7");
    }

    @Test
    void saysWhenItAssumesAPartitionCount() throws IOException {
        Call call = millrace("explain", Call.ROOT.resolve("examples/windowed-revenue/job.yaml"));

        assertThat(call.err()).contains("assuming 3 partitions for orders");
        assertThat(call.out()).contains("a watermark 10s behind", "in each window of 1m, until it closes");
    }
}
