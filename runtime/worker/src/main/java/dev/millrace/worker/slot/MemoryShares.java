package dev.millrace.worker.slot;

import dev.millrace.engine.plan.Output;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.plan.StatefulStage;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Divides a worker's heap among its slots and tasks. The rest is for the plan, for the copy that a cache makes of its changes to save them, and for the collector to work in. Safe for
 * several threads.
 */
public final class MemoryShares {
    private static final double CLIENTS = 0.25;
    private static final double CACHES = 0.2;
    private static final double JOURNALS = 0.1;

    /** RocksDB's memory, outside the heap. The image gives the heap 40% of the pod's limit, so this is 15% of that limit. */
    private static final double NATIVE = 0.375;

    /** A cache earns more from memory than a combiner, which is emptied at each commit. */
    private static final int CACHE_WEIGHT = 4;

    private final long heapBytes;
    private final AtomicInteger weights = new AtomicInteger();
    private volatile int slots = 1;

    public MemoryShares(long heapBytes) {
        this.heapBytes = heapBytes;
    }

    public void setSlots(int count) {
        slots = Math.max(1, count);
    }

    public long nativeBytes() {
        return (long) (heapBytes * NATIVE);
    }

    public long clientBytesPerSlot() {
        return (long) (heapBytes * CLIENTS / slots);
    }

    long journalBytesPerSlot() {
        return (long) (heapBytes * JOURNALS / slots);
    }

    Share share(Stage stage) {
        boolean combines = stage.outputs().stream().anyMatch(Output.ToShuffle.class::isInstance);
        return new Share((stage instanceof StatefulStage ? CACHE_WEIGHT : 0) + (combines ? 1 : 0));
    }

    /** One task's part of the caches, until it is released. */
    final class Share {
        private final int weight;

        private Share(int weight) {
            this.weight = weight;
            weights.addAndGet(weight);
        }

        long bytes() {
            return (long) (heapBytes * CACHES * weight / Math.max(1, weights.get()));
        }

        void release() {
            weights.addAndGet(-weight);
        }
    }
}
