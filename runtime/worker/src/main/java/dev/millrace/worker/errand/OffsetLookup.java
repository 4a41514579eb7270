package dev.millrace.worker.errand;

import dev.millrace.connectors.kafka.Cluster;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.OffsetChoice;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.spec.Faults;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the offsets that a spec means. */
record OffsetLookup(Cluster cluster, String topic, int partitions) {
    /**
     * Leaves out the partitions that a list or a group has no offset for.
     *
     * @param field for messages
     */
    Map<Integer, Long> resolve(OffsetChoice choice, String field) {
        if (choice instanceof OffsetChoice.Listed listed) {
            if (listed.offsets().lastKey() >= partitions) {
                throw new JobException(
                        Reason.InvalidSpec,
                        field + ": topic " + topic + " has no partition "
                                + listed.offsets().lastKey() + "; its partitions are 0 to " + (partitions - 1));
            }
            return listed.offsets();
        }
        if (choice instanceof OffsetChoice.OfGroup of) {
            Map<Integer, Long> offsets = new TreeMap<>();
            cluster.committed(of.group(), topic, true)
                    .forEach((partition, position) -> offsets.put(partition, position.offset()));
            if (offsets.isEmpty()) {
                throw new JobException(
                        Reason.InvalidSpec,
                        field + ": group " + Faults.quote(of.group()) + " has no offsets for topic " + topic
                                + ". Check its name; brokers also forget a group that stays empty");
            }
            return offsets;
        }
        List<Long> offsets = choice instanceof OffsetChoice.AtTime at
                ? cluster.offsetsAt(topic, partitions, at.time())
                : choice == OffsetChoice.Edge.EARLIEST ? first() : ends();
        return IntStream.range(0, partitions).boxed().collect(Collectors.toMap(partition -> partition, offsets::get));
    }

    List<Long> first() {
        return cluster.firstOffsets(topic, partitions);
    }

    List<Long> ends() {
        return cluster.endOffsets(topic, partitions);
    }

    /** Unlike {@link #ends}, never below an offset that a consumer of any kind may have committed. */
    List<Long> written() {
        return cluster.writtenOffsets(topic, partitions);
    }
}
