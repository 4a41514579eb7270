package dev.millrace.worker.record;

import dev.millrace.connectors.kafka.Position;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.engine.checkpoint.StoredJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What must be settled before any worker starts. Only errands write it, one at a time.
 *
 * @param run counts the job's generations of internal topics and groups
 * @param clusterId of the home cluster
 * @param plan see {@link PlanIdentity}
 * @param stages by name
 * @param activated whether workers have ever been allowed to run; until then the job has nothing to keep
 * @param parked positions that the brokers may not have: the start offsets, or a stopped job's last commits. Null once
 *     they are committed; only then may workers run
 * @param lastBarrier the id of the latest AvailableNow pass, or 0
 * @param pass null under any other trigger
 */
public record JobRecord(
        String uid,
        int run,
        String clusterId,
        int shufflePartitions,
        Map<String, String> plan,
        Map<String, StageTopic> stages,
        boolean activated,
        @Nullable Parked parked,
        long lastBarrier,
        @Nullable Pass pass) {

    public static final StoredJson<JobRecord> FORMAT = new StoredJson<>("the job record", 1, JobRecord.class);

    /**
     * The topic that a stage reads, and the group that reads it.
     *
     * @param topicId null for a shuffle that has yet to be created
     * @param knownPartitions those that an errand has seen an offset for; later ones may be new
     * @param stateSchema null for a source stage
     */
    public record StageTopic(
            String topic,
            @Nullable String topicId,
            String group,
            int knownPartitions,
            @Nullable String stateSchema) {
        public boolean readsSource() {
            return stateSchema == null;
        }

        public JobException progressLost(int partition) {
            return new JobException(
                    Reason.ProgressLost,
                    "the brokers have no offset of group " + group + " for " + topic + "-" + partition
                            + ": it was deleted, or it expired while no worker ran. Going on would repeat or skip rows; start a job of another name");
        }

        /** Counts in the partitions that a source has gained and that have a position. A shuffle never grows. */
        StageTopic knowing(Map<Integer, Position> positions) {
            int known = knownPartitions;
            while (readsSource() && positions.containsKey(known)) {
                known++;
            }
            return new StageTopic(topic, topicId, group, known, stateSchema);
        }

        public StageTopic withTopicId(String id) {
            return new StageTopic(topic, id, group, knownPartitions, stateSchema);
        }
    }

    /**
     * Positions by stage and partition.
     *
     * @param at epoch milliseconds
     */
    public record Parked(long at, Map<String, Map<Integer, Position>> positions) {}

    /**
     * One run of AvailableNow.
     *
     * @param ends by source, in the order of the partitions
     */
    public record Pass(long barrier, long restartNonce, Map<String, List<End>> ends) {}

    /**
     * Where a pass stops reading a partition.
     *
     * @param empty whether there was nothing to read when the pass began
     */
    public record End(long offset, boolean empty) {}

    public StageTopic stage(String name) {
        return Objects.requireNonNull(stages.get(name), name);
    }

    public JobRecord withStages(Map<String, StageTopic> newStages) {
        return new JobRecord(
                uid, run, clusterId, shufflePartitions, plan, newStages, activated, parked, lastBarrier, pass);
    }

    /** @param positions the committed ones, by stage and partition */
    public JobRecord knowing(Map<String, Map<Integer, Position>> positions) {
        Map<String, StageTopic> known = new HashMap<>(stages);
        known.replaceAll((name, stage) -> stage.knowing(positions.getOrDefault(name, Map.of())));
        return withStages(known);
    }

    public JobRecord withParked(@Nullable Parked newParked) {
        return new JobRecord(
                uid,
                run,
                clusterId,
                shufflePartitions,
                plan,
                stages,
                activated || newParked == null,
                newParked,
                lastBarrier,
                pass);
    }

    public JobRecord withPass(@Nullable Pass newPass) {
        return new JobRecord(
                uid,
                run,
                clusterId,
                shufflePartitions,
                plan,
                stages,
                activated,
                parked,
                newPass == null ? lastBarrier : newPass.barrier(),
                newPass);
    }
}
