package dev.millrace.worker.errand;

import dev.millrace.connectors.kafka.Cluster;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.StageShape;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.SourceStage;
import dev.millrace.worker.record.JobRecord;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares the topics that the brokers have with those of the job record. */
public final class TopicCheck {
    private TopicCheck() {}

    /**
     * Describes the topics that the job reads and writes, and those of the record, if there is one yet.
     *
     * @throws JobException if a source's or a sink's topic does not exist
     */
    public static Map<String, Cluster.Topic> describe(
            Cluster cluster, JobDefinition job, JobPlan plan, @Nullable JobRecord record) {
        Map<String, String> users = new LinkedHashMap<>();
        plan.stages().stream()
                .filter(SourceStage.class::isInstance)
                .forEach(stage -> users.put(job.source(stage.name()).topic(), "source " + stage.name()));
        job.sinks().forEach(sink -> users.put(sink.topic(), "sink " + sink.name()));
        Set<String> names = new HashSet<>(users.keySet());
        if (record != null) {
            record.stages().values().forEach(stage -> names.add(stage.topic()));
        }
        Map<String, Cluster.Topic> topics = cluster.describeTopics(names);
        users.forEach((topic, user) -> {
            if (!topics.containsKey(topic)) {
                throw new JobException(
                        Reason.TopicNotFound,
                        "topic " + topic + " of " + user
                                + " does not exist; create it, or correct the name. The job waits for it");
            }
        });
        return topics;
    }

    /**
     * The plan's stages, with the partitions that their topics have now.
     *
     * @param topics from {@link #describe}
     * @throws JobException if a shuffle is gone, or a stage's topic is another of the same name
     */
    public static List<StageShape> shapes(JobPlan plan, JobRecord record, Map<String, Cluster.Topic> topics) {
        return plan.stages().stream()
                .map(stage -> shape(stage.name(), record.stage(stage.name()), topics))
                .toList();
    }

    private static StageShape shape(String name, JobRecord.StageTopic stage, Map<String, Cluster.Topic> topics) {
        Cluster.Topic topic = topics.get(stage.topic());
        if (topic != null && topic.id().equals(stage.topicId())) {
            // Keys are spread over the partitions that a shuffle began with, whatever is added to it.
            return new StageShape(
                    name, stage.readsSource(), stage.readsSource() ? topic.partitions() : stage.knownPartitions());
        }
        if (!stage.readsSource()) {
            throw new JobException(
                    Reason.ProgressLost,
                    "the internal topic " + stage.topic() + " was deleted, and with it rows that the state of stage "
                            + name + " needs; start a job of another name");
        }
        throw new JobException(
                Reason.TopicRecreated,
                "topic " + stage.topic() + " of source " + name
                        + " was deleted and created again, so the job's offsets mean nothing in it; start a job of another name");
    }
}
