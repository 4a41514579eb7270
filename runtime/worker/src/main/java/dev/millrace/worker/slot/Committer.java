package dev.millrace.worker.slot;

import dev.millrace.connectors.kafka.Position;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Ends a slot's batches. A batch is first sealed: its tasks are flushed, and process nothing more. It then commits in one
 * transaction, with the position of every task that took part, as soon as nothing delays it.
 */
final class Committer {
    /** In case the rebalance that failed a commit ends without a word to this member. */
    private static final long REBALANCE_PATIENCE_MILLIS = 5000;

    private final SlotContext slot;
    private final Assignment assignment;
    private boolean sealed;
    private long heldUntil = Long.MIN_VALUE;

    /** What an attempt to commit came to. */
    enum Outcome {
        COMMITTED,
        /** The batch stays sealed, for another attempt. */
        DELAYED,
        /** The output was aborted and cannot be sent again, so the tasks are ahead of what is committed. */
        SPOILT
    }

    Committer(SlotContext slot, Assignment assignment) {
        this.slot = slot;
        this.assignment = assignment;
    }

    boolean isSealed() {
        return sealed;
    }

    /** Whether a commit now would fail as the last one did. */
    boolean awaitsRebalance() {
        return slot.now() < heldUntil;
    }

    void rebalanced() {
        heldUntil = Long.MIN_VALUE;
    }

    Outcome commit() {
        List<OwnedPartition> dirty =
                assignment.open().stream().filter(OwnedPartition::isDirty).toList();
        if (!sealed) {
            slot.batch().seal(() -> dirty.forEach(OwnedPartition::seal));
            sealed = true;
        }
        if (awaitsRebalance() || dirty.stream().anyMatch(OwnedPartition::delaysCommit)) {
            return Outcome.DELAYED;
        }
        Map<OwnedPartition, OwnedPartition.Commit> commits = new LinkedHashMap<>();
        Map<Integer, Position> positions = new TreeMap<>();
        for (OwnedPartition owned : dirty) {
            OwnedPartition.Commit commit = owned.commit();
            commits.put(owned, commit);
            positions.put(owned.partition, commit.metadata().at(commit.offset()));
        }
        if (!slot.batch().commit(positions)) {
            heldUntil = slot.now() + REBALANCE_PATIENCE_MILLIS;
            return slot.batch().canCommitAgain() ? Outcome.DELAYED : Outcome.SPOILT;
        }
        sealed = false;
        commits.forEach(OwnedPartition::onCommitted);
        return Outcome.COMMITTED;
    }

    void discard() {
        sealed = false;
        slot.batch().clear();
    }
}
