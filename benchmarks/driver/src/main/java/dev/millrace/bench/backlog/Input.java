package dev.millrace.bench.backlog;

/** Seeded records, the same for every engine. {@link #warmUp} is called first. */
interface Input {
    void warmUp(Loader loader);

    void measured(Loader loader);
}
