package dev.millrace.worker.errand;

import dev.millrace.connectors.kafka.Cluster;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.upgrade.StateDiff;
import dev.millrace.engine.upgrade.StateLayout;
import dev.millrace.worker.record.JobVersion;
import java.util.Map;
import java.util.Objects;

/** The job as its newest spec has it, with the topics that the brokers have for it. */
record Wanted(JobPlan plan, JobVersion version, Map<String, Cluster.Topic> topics) {
    Cluster.Topic topic(String name) {
        return Objects.requireNonNull(topics.get(name), name);
    }

    StateDiff diffFrom(StateLayout before) {
        return StateDiff.between(before, Objects.requireNonNull(version.layout()));
    }
}
