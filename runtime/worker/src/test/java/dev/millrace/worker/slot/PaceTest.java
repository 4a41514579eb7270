package dev.millrace.worker.slot;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaceTest {
    @ParameterizedTest
    @CsvSource({"1, 4, 200", "5000, 3, 200", "5000, 3, 1", "7, 1, 130"})
    void aPartitionGetsItsShareHoweverOftenItLooks(int perSecond, int partitions, int everyMillis) {
        var pace = new Pace(perSecond, 0);
        long taken = 0;
        for (long now = 0; now <= 260_000; now += everyMillis) {
            pace.refill(now, partitions);
            taken += pace.allowed();
            pace.spend(pace.allowed());
        }

        long share = 260L * perSecond / partitions;
        assertThat(taken).isBetween(share - 1, share);
    }

    @Test
    void aQuietSpellSavesUpOnlyAShortBurst() {
        var pace = new Pace(1000, 0);

        pace.refill(60_000, 1);

        assertThat(pace.allowed()).isEqualTo(251);
    }
}
