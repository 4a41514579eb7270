package dev.millrace.worker.errand;

import dev.millrace.connectors.kafka.Cluster;
import dev.millrace.connectors.kafka.Position;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.OffsetChoice;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.job.Trigger;
import dev.millrace.crd.protocol.StageShape;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.SourceStage;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.worker.record.CommitMetadata;
import dev.millrace.worker.record.InternalNames;
import dev.millrace.worker.record.JobFolder;
import dev.millrace.worker.record.JobRecord;
import dev.millrace.worker.record.PlanIdentity;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a job against its record and its topics, and creates whatever its workers need. */
public final class Prepare {
    private static final int FIRST_RUN = 1;

    private final JobDefinition job;
    private final JobPlan plan;
    private final JobFolder folder;
    private final Cluster cluster;
    private final InstantSource clock;
    private final Runnable beforeWrite;

    /** @param beforeWrite is told of each attempt to write the record; nothing is created before the first */
    public Prepare(
            JobDefinition job,
            JobPlan plan,
            JobFolder folder,
            Cluster cluster,
            InstantSource clock,
            Runnable beforeWrite) {
        this.beforeWrite = beforeWrite;
        this.job = job;
        this.plan = plan;
        this.folder = folder;
        this.cluster = cluster;
        this.clock = clock;
    }

    /** The record that workers may now run with, and the stages as they are now. */
    public record Prepared(JobRecord record, List<StageShape> stages) {}

    /** @param newPass whether AvailableNow looks for new ends even though {@code restartNonce} is unchanged */
    public Prepared run(boolean newPass) {
        Optional<JobRecord> found = folder.read();
        Optional<JobRecord> stored = found.filter(JobRecord::activated);
        stored.ifPresent(this::checkSameJob);
        Map<String, Cluster.Topic> topics = new HashMap<>(TopicCheck.describe(cluster, job, plan, stored.orElse(null)));
        // The first record is stored before anything is created, so that a second attempt finds what the first left.
        JobRecord before = stored.orElseGet(() -> write(startOver(found.orElse(null), topics)));
        JobRecord record = createShuffles(before, topics);
        List<StageShape> shapes = TopicCheck.shapes(plan, record, topics);
        Map<String, Map<Integer, Position>> positions = new HashMap<>();
        for (StageShape shape : shapes) {
            positions.put(shape.name(), commitParked(record, shape.name(), stored.isEmpty()));
        }
        record = record.knowing(positions).withParked(null).withPass(pass(record, shapes, positions, newPass));
        return new Prepared(record.equals(before) ? record : write(record), shapes);
    }

    private JobRecord write(JobRecord record) {
        beforeWrite.run();
        folder.write(record);
        return record;
    }

    private void checkSameJob(JobRecord record) {
        PlanIdentity.check(record, job, plan);
        if (!cluster.id().equals(record.clusterId())) {
            throw new JobException(
                    Reason.PlanChanged,
                    "the job's progress is in the Kafka cluster with the id " + record.clusterId()
                            + ", and spec.kafka.bootstrapServers leads to another. Point it back, or give the job another name");
        }
    }

    private Stream<Stage> sourceStages() {
        return plan.stages().stream().filter(SourceStage.class::isInstance);
    }

    /**
     * An attempt that failed binds the job to nothing, since its spec may be what was wrong. The next takes new names, because
     * the brokers hear of a deletion one by one.
     */
    private JobRecord startOver(@Nullable JobRecord failed, Map<String, Cluster.Topic> topics) {
        if (failed == null) {
            return firstRecord(
                    FirstStart.uid(folder, job.checkpoint().location().toString(), cluster), FIRST_RUN, topics);
        }
        cluster.deleteAll(InternalNames.ownedBy(failed.uid()));
        return firstRecord(failed.uid(), failed.run() + 1, topics);
    }

    private JobRecord firstRecord(String uid, int run, Map<String, Cluster.Topic> topics) {
        var names = new InternalNames(job.kafka().prefix(), folder.job(), uid, run);
        Map<String, JobRecord.StageTopic> stages = new HashMap<>();
        Map<String, Map<Integer, Position>> start = new HashMap<>();
        sourceStages().map(stage -> job.source(stage.name())).forEach(source -> {
            Cluster.Topic topic = Objects.requireNonNull(topics.get(source.topic()));
            stages.put(
                    source.name(),
                    new JobRecord.StageTopic(
                            source.topic(), topic.id(), names.stage(source.name()), topic.partitions(), null));
            start.put(
                    source.name(),
                    initialPositions(
                            switch ((OffsetChoice.Edge) source.startingOffsets()) {
                                case EARLIEST -> cluster.firstOffsets(source.topic(), topic.partitions());
                                case LATEST -> cluster.endOffsets(source.topic(), topic.partitions());
                            }));
        });
        int widest = stages.values().stream()
                .mapToInt(JobRecord.StageTopic::knownPartitions)
                .max()
                .orElseThrow();
        int shufflePartitions = Objects.requireNonNullElse(job.parallelism().shufflePartitions(), widest);
        for (Stage stage : plan.stages()) {
            if (stage instanceof StatefulStage stateful) {
                String name = names.stage(stage.name());
                stages.put(
                        stage.name(), new JobRecord.StageTopic(name, null, name, shufflePartitions, stateful.shape()));
                start.put(stage.name(), initialPositions(Collections.nCopies(shufflePartitions, 0L)));
            }
        }
        return new JobRecord(
                uid,
                run,
                cluster.id(),
                shufflePartitions,
                PlanIdentity.of(job, plan),
                stages,
                false,
                new JobRecord.Parked(clock.millis(), start),
                0,
                null);
    }

    private static Map<Integer, Position> initialPositions(List<Long> offsets) {
        return IntStream.range(0, offsets.size())
                .boxed()
                .collect(Collectors.toMap(
                        partition -> partition, partition -> CommitMetadata.INITIAL.at(offsets.get(partition))));
    }

    private JobRecord createShuffles(JobRecord record, Map<String, Cluster.Topic> topics) {
        Map<String, JobRecord.StageTopic> stages = new HashMap<>(record.stages());
        record.stages().forEach((name, stage) -> {
            if (stage.topicId() == null) {
                Cluster.Topic created = cluster.createShuffle(stage.topic(), stage.knownPartitions());
                topics.put(stage.topic(), created);
                stages.put(name, stage.withTopicId(created.id()));
            }
        });
        return record.withStages(stages);
    }

    /** Gives the brokers the parked positions that they lack. One that they have is never older, so it stays. */
    private Map<Integer, Position> commitParked(JobRecord record, String name, boolean newGroup) {
        JobRecord.StageTopic stage = record.stage(name);
        Map<Integer, Position> positions =
                new HashMap<>(newGroup ? Map.of() : cluster.committed(stage.group(), stage.topic(), false));
        JobRecord.Parked parked = record.parked();
        Map<Integer, Position> missing =
                new HashMap<>(parked == null ? Map.of() : parked.positions().getOrDefault(name, Map.of()));
        missing.keySet().removeAll(positions.keySet());
        if (!missing.isEmpty()) {
            cluster.commit(stage.group(), stage.topic(), missing);
            positions.putAll(missing);
        }
        for (int partition = 0; partition < stage.knownPartitions(); partition++) {
            if (!positions.containsKey(partition)) {
                throw stage.progressLost(partition);
            }
        }
        return positions;
    }

    private JobRecord.@Nullable Pass pass(
            JobRecord record, List<StageShape> shapes, Map<String, Map<Integer, Position>> positions, boolean newPass) {
        if (job.trigger() != Trigger.AVAILABLE_NOW) {
            return null;
        }
        JobRecord.Pass current = record.pass();
        if (current != null && !newPass && current.restartNonce() == job.restartNonce()) {
            return current;
        }
        Map<String, List<JobRecord.End>> ends = new HashMap<>();
        shapes.stream()
                .filter(StageShape::source)
                .forEach(shape -> ends.put(
                        shape.name(),
                        ends(
                                record.stage(shape.name()).topic(),
                                shape.partitions(),
                                Objects.requireNonNull(positions.get(shape.name())))));
        return new JobRecord.Pass(record.lastBarrier() + 1, job.restartNonce(), ends);
    }

    private List<JobRecord.End> ends(String topic, int partitions, Map<Integer, Position> positions) {
        List<Long> ends = cluster.endOffsets(topic, partitions);
        return IntStream.range(0, partitions)
                .mapToObj(partition -> {
                    Position position = positions.get(partition);
                    return new JobRecord.End(
                            ends.get(partition), (position == null ? 0 : position.offset()) >= ends.get(partition));
                })
                .toList();
    }
}
