package dev.millrace.engine.shuffle;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.KeyHash;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.shuffle.Frame.Kind;
import dev.millrace.engine.shuffle.Frame.Sender;
import java.util.Arrays;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Gathers one task's entries for one shuffle into a frame per partition. */
public final class FrameWriter {
    private static final int LARGEST_TARGET = 250 << 10;
    private static final int SMALLEST_TARGET = 8 << 10;
    private static final int ALL_BUFFERS = 1 << 20;
    private static final int MAX_SIZES_BYTES = 8;
    private static final ByteSink NO_ENTRIES = new ByteSink(0);

    /** Takes finished frames. */
    public interface Destination {
        void write(int partition, byte[] frame);
    }

    private final Supplier<Sender> sender;
    private final LongSupplier clock;
    private final Destination destination;
    private final ByteSink[] buffers;
    private final Kind[] kinds;
    /** The last watermark that each partition was sent. */
    private final long[] marked;

    private final int targetBytes;
    private final int maxEntryBytes;

    public FrameWriter(Supplier<Sender> sender, LongSupplier clock, int partitions, Destination destination) {
        this.sender = sender;
        this.clock = clock;
        this.destination = destination;
        buffers = new ByteSink[partitions];
        kinds = new Kind[partitions];
        Arrays.setAll(buffers, partition -> new ByteSink(0));
        Arrays.fill(kinds, Kind.ROWS);
        marked = new long[partitions];
        Arrays.fill(marked, Long.MIN_VALUE);
        targetBytes = Math.max(SMALLEST_TARGET, Math.min(LARGEST_TARGET, ALL_BUFFERS / partitions));
        maxEntryBytes = Frame.MAX_BYTES - Frame.maxHeaderBytes(sender.get().stage()) - MAX_SIZES_BYTES;
    }

    /**
     * Adds an entry to the frame of its key's partition.
     *
     * @param entry the key, and then the value
     * @throws BadRowException if it would not fit a frame of its own
     */
    public void add(Kind kind, ByteSink entry, int keyLength, boolean retraction) {
        int size = entry.size();
        requireFit(size);
        int partition = partitionOf(entry, keyLength);
        if (kinds[partition] != kind || buffers[partition].size() + size > targetBytes) {
            send(partition);
            kinds[partition] = kind;
        }
        ByteSink buffer = buffers[partition];
        Binary.writeSize(buffer, keyLength << 1 | (retraction ? 1 : 0));
        Binary.writeSize(buffer, size - keyLength);
        buffer.write(entry.array(), 0, size);
        if (size > targetBytes) {
            send(partition);
            buffers[partition] = new ByteSink(0);
        }
    }

    /** Whether an entry of this size fits a frame of its own. */
    public boolean fits(int size) {
        return size <= maxEntryBytes;
    }

    /** @throws BadRowException unless an entry of this size {@link #fits} */
    public void requireFit(int size) {
        if (!fits(size)) {
            throw new BadRowException("the columns that the row needs in the next stage take " + size
                    + " bytes, and a shuffle record holds " + Frame.MAX_BYTES + "; shorten them in the query");
        }
    }

    public int partitionOf(ByteSink entry, int keyLength) {
        return KeyHash.partition(entry.array(), 0, keyLength, buffers.length);
    }

    /** Whether the partition has been sent a watermark at least this high. */
    public boolean hasHeard(int partition, long watermark) {
        return marked[partition] >= watermark;
    }

    /** Sends a watermark to one partition, behind its entries so far. */
    public void mark(int partition, long watermark) {
        send(partition);
        destination.write(
                partition, Frame.encode(Kind.WATERMARK, sender.get(), clock.getAsLong(), watermark, NO_ENTRIES));
        marked[partition] = watermark;
    }

    public void flush() {
        for (int partition = 0; partition < buffers.length; partition++) {
            send(partition);
        }
    }

    /** Sends a watermark, an idle mark or a tick to every partition, behind all entries so far. */
    public void broadcast(Kind kind, long value) {
        if (kind == Kind.WATERMARK) {
            Arrays.fill(marked, value);
        }
        broadcast(kind, value, sender.get());
    }

    /** Sends a barrier to every partition, behind all entries so far. */
    public void barrier(long id, int senders) {
        Sender self = sender.get();
        broadcast(Kind.BARRIER, id, new Sender(self.stage(), self.partition(), senders, self.epoch()));
    }

    private void broadcast(Kind kind, long value, Sender from) {
        flush();
        byte[] frame = Frame.encode(kind, from, clock.getAsLong(), value, NO_ENTRIES);
        for (int partition = 0; partition < buffers.length; partition++) {
            destination.write(partition, frame.clone());
        }
    }

    private void send(int partition) {
        ByteSink buffer = buffers[partition];
        if (buffer.size() > 0) {
            destination.write(partition, Frame.encode(kinds[partition], sender.get(), clock.getAsLong(), 0, buffer));
            buffer.setSize(0);
        }
    }
}
