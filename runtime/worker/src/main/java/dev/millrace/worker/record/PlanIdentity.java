package dev.millrace.worker.record;

import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.job.Sink;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.SourceStage;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.plan.StatefulStage;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a job cannot change once it has started, as texts under the path of the field that each comes from. The texts are
 * stored in the job record, so their wording is part of its format.
 */
public final class PlanIdentity {
    private PlanIdentity() {}

    public static Map<String, String> of(JobDefinition job, JobPlan plan) {
        // Without the sinks' digests, those of users' code remain, which are under their paths already.
        Map<String, String> identity = new TreeMap<>(plan.digests());
        job.sinks().forEach(sink -> identity.remove(sink.name()));
        identity.put("kafka.prefix", job.kafka().prefix());
        for (Stage stage : plan.stages()) {
            if (stage instanceof SourceStage) {
                identity.put(
                        "sources[" + stage.name() + "].topic",
                        job.source(stage.name()).topic());
            }
        }
        for (Sink sink : job.sinks()) {
            String path = "sinks[" + sink.name() + "].";
            identity.put(path + "topic", sink.topic());
            identity.put(path + "sql", Objects.requireNonNull(plan.digests().get(sink.name())));
            identity.put(path + "format", sink.format().name());
            identity.put(path + "key", sink.key().isEmpty() ? "" : sink.keyFormat() + " " + sink.key());
        }
        return identity;
    }

    /** @throws JobException if the job is not the one that the record was written for */
    public static void check(JobRecord record, JobDefinition job, JobPlan plan) {
        Map<String, String> wanted = of(job, plan);
        Set<String> changed = new TreeSet<>(wanted.keySet());
        changed.addAll(record.plan().keySet());
        changed.removeIf(path -> Objects.equals(wanted.get(path), record.plan().get(path)));
        Integer shufflePartitions = job.parallelism().shufflePartitions();
        for (Stage stage : plan.stages()) {
            if (changed.isEmpty() && stage instanceof StatefulStage stateful) {
                JobRecord.StageTopic recorded = record.stages().get(stage.name());
                if (recorded == null || !stateful.shape().equals(recorded.stateSchema())) {
                    changed.add("the state of stage " + stage.name());
                } else if (shufflePartitions != null && shufflePartitions != record.shufflePartitions()) {
                    changed.add("parallelism.shufflePartitions, which was " + record.shufflePartitions());
                }
            }
        }
        for (int i = 0; i < job.jars().size(); i++) {
            String path = "jars[" + i + "]";
            if (changed.contains(path) && record.plan().containsKey(path)) {
                throw new JobException(
                        Reason.PlanChanged,
                        "spec." + path + ": " + job.jars().get(i).location() + " has the digest " + wanted.get(path)
                                + ", and the job started with " + record.plan().get(path)
                                + ". Put that jar back, or give the new one to a job of another name");
            }
        }
        if (!changed.isEmpty()) {
            throw new JobException(
                    Reason.PlanChanged,
                    "the edit changes the plan of a job that has started: " + String.join(", ", changed)
                            + ". A query also changes with the types, event time and time zone that it uses. Undo the edit, or give the new plan to a job of another name");
        }
    }
}
