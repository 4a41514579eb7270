package dev.millrace.crd.protocol;

import java.util.Collections;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How many records took how many milliseconds. Unlike percentiles, the histograms of several workers add up.
 *
 * @param counts by {@linkplain #bucket bucket}
 */
public record MillisHistogram(SortedMap<Long, Long> counts) {
    public static final MillisHistogram EMPTY = new MillisHistogram(Collections.emptySortedMap());

    private static final int SIGNIFICANT_BITS = 6;

    /** Times are exact below 64 ms, and above that rounded down by 3% at most. Clocks that differ can make one negative, which counts as 0. */
    public static long bucket(long millis) {
        int dropped = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(millis) - SIGNIFICANT_BITS);
        return millis <= 0 ? 0 : millis >> dropped << dropped;
    }

    public MillisHistogram plus(MillisHistogram other) {
        SortedMap<Long, Long> sum = new TreeMap<>(counts);
        other.counts.forEach((bucket, count) -> sum.merge(bucket, count, Long::sum));
        return new MillisHistogram(sum);
    }

    /** The least time that this percentage of the records stayed within; empty without records. */
    public OptionalLong percentile(int percent) {
        double wanted = counts.values().stream().mapToDouble(Long::doubleValue).sum() * percent / 100;
        double seen = 0;
        for (Map.Entry<Long, Long> bucket : counts.entrySet()) {
            seen += bucket.getValue();
            if (seen >= wanted) {
                return OptionalLong.of(bucket.getKey());
            }
        }
        return OptionalLong.empty();
    }
}
