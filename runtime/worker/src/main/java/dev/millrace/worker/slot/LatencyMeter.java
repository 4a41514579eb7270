package dev.millrace.worker.slot;

import dev.millrace.crd.protocol.LatencyReport;
import dev.millrace.crd.protocol.MillisHistogram;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** What the records of the last minute took, over all of a worker's slots. Safe for several threads. */
public final class LatencyMeter {
    private static final long SLICE_MILLIS = 5000;
    private static final int SLICES = 12;

    /** Reports are asked for far more often than anybody looks at them. */
    private static final long REPORT_MILLIS = 1000;

    /** See {@link LatencyReport}. */
    enum Span {
        SOURCE_QUEUING,
        PROCESSING,
        END_TO_END
    }

    private final InstantSource clock;
    private final TreeMap<Long, Map<Span, SortedMap<Long, Long>>> slices = new TreeMap<>();
    private LatencyReport report = LatencyReport.NONE;
    private long reportedAt;

    public LatencyMeter(InstantSource clock) {
        this.clock = clock;
    }

    /** @param millis of each sample, which stands for so many records */
    synchronized void record(Span span, long[] millis, long records) {
        SortedMap<Long, Long> counts = slices.computeIfAbsent(forgetOld(), slice -> new EnumMap<>(Span.class))
                .computeIfAbsent(span, first -> new TreeMap<>());
        for (long sample : millis) {
            counts.merge(MillisHistogram.bucket(sample), records, Long::sum);
        }
    }

    /** Returns the current slice. */
    private long forgetOld() {
        long current = clock.millis() / SLICE_MILLIS;
        while (!slices.isEmpty() && slices.firstKey() <= current - SLICES) {
            slices.pollFirstEntry();
        }
        return current;
    }

    public synchronized LatencyReport report() {
        if (Math.abs(clock.millis() - reportedAt) >= REPORT_MILLIS) {
            reportedAt = clock.millis();
            forgetOld();
            report = new LatencyReport(sum(Span.SOURCE_QUEUING), sum(Span.PROCESSING), sum(Span.END_TO_END));
        }
        return report;
    }

    private MillisHistogram sum(Span span) {
        return slices.values().stream()
                .filter(slice -> slice.containsKey(span))
                .map(slice -> new MillisHistogram(slice.get(span)))
                .reduce(MillisHistogram.EMPTY, MillisHistogram::plus);
    }
}
