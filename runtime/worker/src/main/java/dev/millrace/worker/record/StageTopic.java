package dev.millrace.worker.record;

import dev.millrace.connectors.kafka.Position;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The topic that a stage reads, and the group that reads it.
 *
 * @param topicId null for a shuffle that has yet to be created
 * @param knownPartitions those that an errand has seen an offset for; later ones may be new
 * @param start the offsets at which the run began, by partition
 * @param bound null unless the stage reads a source that has an end
 */
public record StageTopic(
        String topic,
        @Nullable String topicId,
        String group,
        int knownPartitions,
        boolean readsSource,
        List<Long> start,
        @Nullable Bound bound) {
    /** {@code endingOffsets} as the spec has it, and as it was resolved. */
    public record Bound(String choice, List<Long> offsets) {}

    public @Nullable List<Long> endOffsets() {
        return bound == null ? null : bound.offsets();
    }

    public JobException progressLost(int partition) {
        return new JobException(
                Reason.ProgressLost,
                "the brokers have no offset of group " + group + " for " + topic + "-" + partition
                        + ": it was deleted, or it expired while no worker ran. Going on would repeat or skip rows, so choose with spec.reset: to a savepoint, or to other offsets");
    }

    public Problem outOfRange(int partition, long wanted, long first, long end) {
        return new Problem(
                Reason.OffsetOutOfRange,
                outOfRange(topic, partition, wanted, first, end) + ". "
                        + (readsSource
                                ? "Records were deleted before they were read, the log was cut short, or the offset is wrong. To go on and count what is missed, use `millrace resume --skip`, spec.reset or spec.errors.onOffsetOutOfRange"
                                : "Only the job itself may delete from its internal topics; go on with spec.reset, to: savepoint"));
    }

    public static String outOfRange(String topic, int partition, long wanted, long first, long end) {
        return "the job needs topic " + topic + ", partition " + partition + " from offset " + wanted
                + ", but the partition starts at " + first + " and ends at " + end;
    }

    /** Counts in the partitions that a source has gained and that have a position. A shuffle never grows. */
    StageTopic knowing(Map<Integer, Position> positions) {
        int known = knownPartitions;
        while (readsSource && positions.containsKey(known)) {
            known++;
        }
        return new StageTopic(topic, topicId, group, known, readsSource, start, bound);
    }

    public StageTopic withTopicId(String id) {
        return new StageTopic(topic, id, group, knownPartitions, readsSource, start, bound);
    }

    public StageTopic withBound(@Nullable Bound newBound) {
        return new StageTopic(topic, topicId, group, knownPartitions, readsSource, start, newBound);
    }
}
