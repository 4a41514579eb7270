package dev.millrace.bench.driver;

import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/** Paces an open-loop load, and takes the times of its answers. Times are microseconds since it was made. */
public final class Stopwatch {
    private final long origin = System.nanoTime();
    private final Histogram histogram = new Histogram(3);

    public long now() {
        return (System.nanoTime() - origin) / 1000;
    }

    public void await(long time) {
        while (now() < time) {
            LockSupport.parkNanos((time - now()) * 1000);
        }
    }

    /** For one thread alone. */
    public void record(long latency) {
        histogram.recordValue(latency);
    }

    public Map<String, Object> percentiles() {
        return Map.of(
                "p50 ms", histogram.getValueAtPercentile(50) / 1e3,
                "p99 ms", histogram.getValueAtPercentile(99) / 1e3,
                "max ms", histogram.getMaxValue() / 1e3);
    }
}
