package dev.millrace.engine.state;

/** Adds up the heap that some tables take. */
public final class HeapMeter {
    private long bytes;

    public long bytes() {
        return bytes;
    }

    void add(long more) {
        bytes += more;
    }
}
