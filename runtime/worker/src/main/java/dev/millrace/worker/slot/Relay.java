package dev.millrace.worker.slot;

/** Moves a RealTime slot's rows on as soon as they are processed: it has the tasks write them, and commits where readers wait for that. */
final class Relay {
    /** A watermark goes to every partition of a shuffle, so one for each row would be most of the traffic. */
    private static final long WATERMARK_INTERVAL_MILLIS = 10;

    private static final long NEVER = Long.MAX_VALUE;

    private final SlotContext slot;
    private final Assignment assignment;
    private long gatherUntil = Long.MIN_VALUE;
    private long markedAt;
    private long markAt = NEVER;

    Relay(SlotContext slot, Assignment assignment) {
        this.slot = slot;
        this.assignment = assignment;
    }

    /** Call after the tasks have worked, unless the batch is sealed. */
    void passOn() {
        Batch batch = slot.batch();
        long now = slot.now();
        if (!batch.isOpen()) {
            markAt = NEVER;
            return;
        }
        if (batch.takeTouched() || now >= markAt) {
            boolean withWatermark = now - markedAt >= WATERMARK_INTERVAL_MILLIS;
            markedAt = withWatermark ? now : markedAt;
            markAt = withWatermark ? NEVER : markedAt + WATERMARK_INTERVAL_MILLIS;
            batch.passOn(() -> assignment.open().stream()
                    .filter(OwnedPartition::isDirty)
                    .forEach(owned -> owned.flush(withWatermark)));
        }
        // A backlog is late already, and is cleared sooner in large batches.
        if (batch.keepsReadersWaiting() && assignment.open().stream().noneMatch(OwnedPartition::isCatchingUp)) {
            batch.hurry(Math.max(now, gatherUntil));
        }
        gatherUntil = Long.MIN_VALUE;
    }

    /**
     * The first poll after a commit returns a fetch that was answered when the commit began. What has arrived since would wait for a
     * whole further commit, so the next one waits for one more fetch, though not for longer than half a commit.
     */
    void committed(long beganAt) {
        long now = slot.now();
        gatherUntil = now + (now - beganAt) / 2;
    }

    /** How long the slot may sleep. */
    long millisLeft(long now) {
        return slot.batch().isOpen() ? Math.max(0, markAt - now) : NEVER;
    }
}
