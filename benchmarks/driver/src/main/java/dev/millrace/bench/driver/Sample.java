package dev.millrace.bench.driver;

/** What the engine and the broker have used up to a moment, in milliseconds since 1970. */
public record Sample(long at, Usage job, Usage broker) {
    private static final double IDLE_CORES = 0.15;

    /** Whether the engine, its JIT compilers included, has done more than idle. */
    public boolean isBusySince(Sample before) {
        return job.cpu() - before.job.cpu() > IDLE_CORES * (at - before.at) / 1e3;
    }

    /** The same, without the JIT compilers. */
    public boolean isWorkingSince(Sample before) {
        return job.workSince(before.job) > IDLE_CORES * (at - before.at) / 1e3;
    }
}
