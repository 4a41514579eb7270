package dev.millrace.api;

/**
 * The code of a {@code process} step. The class is public, with a public constructor that takes nothing.
 *
 * <p>An instance serves many keys, one call at a time, and can be replaced between any two calls: only its state and its
 * timers last. An exception from {@link #process} or {@link #onTimer} makes a bad record.
 */
public interface KeyedProcessor {
    /** Reads the configuration and declares the state, before any other call. */
    default void open(Setup setup) throws Exception {}

    /** Takes one row, with all the input's columns. Rows come in the order of their arrival, late ones included. */
    void process(Row row, Context context) throws Exception;

    /** Takes a timer that has come due for the context's key. */
    default void onTimer(Timer timer, Context context) throws Exception {}

    /** Releases what {@link #open} acquired. A crash skips it. */
    default void close() throws Exception {}
}
