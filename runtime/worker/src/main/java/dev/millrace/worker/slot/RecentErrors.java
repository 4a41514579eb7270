package dev.millrace.worker.slot;

import dev.millrace.crd.protocol.TaskReport;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The last few bad records of each of a slot's partitions. They outlast a task that goes back to its last commit. */
final class RecentErrors {
    private static final int KEPT = 5;

    private final Map<Integer, Deque<TaskReport.BadRecord>> byPartition = new HashMap<>();

    static void append(Deque<TaskReport.BadRecord> recent, TaskReport.BadRecord error) {
        if (recent.size() == KEPT) {
            recent.removeFirst();
        }
        recent.addLast(error);
    }

    void add(int partition, TaskReport.BadRecord error) {
        append(byPartition.computeIfAbsent(partition, first -> new ArrayDeque<>()), error);
    }

    List<TaskReport.BadRecord> of(int partition) {
        return List.copyOf(byPartition.getOrDefault(partition, new ArrayDeque<>()));
    }

    void forget(int partition) {
        byPartition.remove(partition);
    }
}
