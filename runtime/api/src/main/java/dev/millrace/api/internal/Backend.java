package dev.millrace.api.internal;

import dev.millrace.api.Row;
import dev.millrace.api.Timer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link Host} runs on. Entries and timers are those of the current key. Times are in epoch milliseconds. */
public interface Backend {
    /** The watermark before the first one. */
    long NO_WATERMARK = Long.MIN_VALUE;

    /** The watermark once the input has ended. */
    long END = Long.MAX_VALUE;

    Row key();

    long watermark();

    long now();

    /** A positive number that is higher each time. */
    long nextSequence();

    byte @Nullable [] get(byte[] entry);

    /** The first entry at or above the given one, by unsigned bytes. */
    Map.@Nullable Entry<byte[], byte[]> ceiling(byte[] entry);

    void put(byte[] entry, byte[] value);

    void remove(byte[] entry);

    /** @param tag tells apart timers of one time, and comes back in {@link Host#fire} */
    void setTimer(Timer.Domain domain, long time, byte[] tag);

    void cancelTimer(Timer.Domain domain, long time, byte[] tag);
}
