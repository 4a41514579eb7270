package dev.millrace.operator.decide;

import dev.millrace.crd.protocol.LatencyReport;
import dev.millrace.crd.protocol.MillisHistogram;
import dev.millrace.crd.protocol.WorkerReport;
import dev.millrace.crd.status.Latencies;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The percentiles of all workers' records together. */
final class LatencyFigures {
    /** Far more records than a worker gets through in a minute, and few enough for no sum to overflow. */
    private static final long MAX_COUNT = 1L << 40;

    private LatencyFigures() {}

    static @Nullable Latencies of(Fleet fleet) {
        if (!fleet.complete()) {
            return null;
        }
        LatencyReport all = fleet.reports()
                .map(WorkerReport::latencies)
                .map(LatencyFigures::sound)
                .reduce(LatencyReport.NONE, LatencyReport::plus);
        return all.equals(LatencyReport.NONE)
                ? null
                : new Latencies(
                        percentiles(all.processing()), percentiles(all.sourceQueuing()), percentiles(all.e2e()));
    }

    private static LatencyReport sound(LatencyReport reported) {
        return new LatencyReport(sound(reported.sourceQueuing()), sound(reported.processing()), sound(reported.e2e()));
    }

    /** A job may name any image, so a report may hold anything. Putting its times in buckets again bounds their number. */
    private static MillisHistogram sound(@Nullable MillisHistogram reported) {
        if (reported == null || reported.counts() == null) {
            return MillisHistogram.EMPTY;
        }
        SortedMap<Long, Long> counts = new TreeMap<>();
        reported.counts().forEach((millis, count) -> {
            if (count != null && count > 0 && count <= MAX_COUNT) {
                counts.merge(MillisHistogram.bucket(millis), count, (one, other) -> Math.min(one + other, MAX_COUNT));
            }
        });
        return new MillisHistogram(counts);
    }

    private static Latencies.@Nullable Percentiles percentiles(MillisHistogram times) {
        return times.counts().isEmpty()
                ? null
                : new Latencies.Percentiles(
                        times.percentile(50).orElseThrow(),
                        times.percentile(90).orElseThrow(),
                        times.percentile(95).orElseThrow(),
                        times.percentile(99).orElseThrow());
    }
}
