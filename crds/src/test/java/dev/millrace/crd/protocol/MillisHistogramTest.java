package dev.millrace.crd.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MillisHistogramTest {
    @ParameterizedTest
    @CsvSource({
        "-5, 0",
        "0, 0",
        "63, 63",
        "64, 64",
        "65, 64",
        "127, 126",
        "1000, 992",
        "9223372036854775807, 9079256848778919936"
    })
    void shortTimesAreExactAndLongOnesRoundedDown(long millis, long bucket) {
        assertThat(MillisHistogram.bucket(millis)).isEqualTo(bucket);
    }

    @Test
    void aBucketIsWithinAThirtySecondOfItsTimesAndIsItsOwn() {
        new Random(1).longs(10_000, 0, 100_000).forEach(millis -> {
            long bucket = MillisHistogram.bucket(millis);

            assertThat(bucket).isBetween(millis - millis / 32, millis).isEqualTo(MillisHistogram.bucket(bucket));
        });
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "50, 2", "51, 10", "99, 10", "100, 512"})
    void aPercentileIsTheLeastTimeThatSoManyStayedWithin(int percent, long millis) {
        assertThat(histogram(Map.of(2L, 50L, 10L, 49L, 512L, 1L)).percentile(percent))
                .hasValue(millis);
    }

    @Test
    void withoutRecordsThereIsNoPercentile() {
        assertThat(MillisHistogram.EMPTY.percentile(50)).isEmpty();
    }

    @Test
    void histogramsAddUpBucketByBucket() {
        assertThat(histogram(Map.of(2L, 5L, 10L, 1L)).plus(histogram(Map.of(10L, 2L, 40L, 3L))))
                .isEqualTo(histogram(Map.of(2L, 5L, 10L, 3L, 40L, 3L)));
    }

    @Test
    void itsJsonIsReadInTheOrderOfNumbers() throws JsonProcessingException {
        MillisHistogram read = ProtocolJson.read("{\"counts\": {\"10\": 1, \"9\": 1}}", MillisHistogram.class);

        assertThat(read.percentile(50)).hasValue(9);
        assertThat(ProtocolJson.write(read)).isEqualTo("{\"counts\":{\"9\":1,\"10\":1}}");
    }

    private static MillisHistogram histogram(Map<Long, Long> counts) {
        return new MillisHistogram(new TreeMap<>(counts));
    }
}
