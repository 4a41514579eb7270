package dev.millrace.cli;

import static dev.millrace.cli.Call.millrace;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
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

    @Test
    void realTimeHasASlotForEachPartitionThatItMayRead() throws IOException {
        Call call = millrace("explain", realTime(7), "--partitions", "orders=30", "--max-parallelism", 2);

        assertThat(call.status()).isZero();
        assertThat(call.out())
                .containsSubsequence(
                        "8 = min(partitions 30, maxPartitions 8), limited by maxPartitions",
                        "20, one for each partition",
                        "Slots: 28",
                        "Pods:  7");
    }

    @Test
    void failsWithTheNumbersIfRealTimeDoesNotFit() throws IOException {
        Call call = millrace("explain", realTime(6), "-o", "json");

        assertThat(call.status()).isEqualTo(1);
        assertThat(call.out()).contains("\"slots\":28,\"pods\":7");
        assertThat(call.err())
                .contains("assuming 8 partitions", "InsufficientSlots: RealTime needs 28 slots", "allows 24");
    }

    private Path realTime(int maxPods) throws IOException {
        return job(with(
                TOTALS.replace("topic: orders", "topic: orders\n      maxPartitions: 8"),
                "trigger: RealTime",
                "parallelism: {shufflePartitions: 20, maxPods: " + maxPods + "}"));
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
