package dev.millrace.worker.watch;

import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.worker.record.StageTopic;
import dev.millrace.worker.slot.JobRuntime;
import dev.millrace.worker.slot.StageSignals;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Keeps shuffles from filling the brokers' disks. Kafka tells how many records are unread, not how large they are, so their size
 * is taken from the frames that this worker wrote last.
 */
final class Backlog {
    private final JobRuntime runtime;
    private final Map<String, StageSignals> signals;
    private final List<StatefulStage> shuffles;
    private final Map<String, Long> frameBytes = new HashMap<>();
    private final Set<StatefulStage> congested = new HashSet<>();

    Backlog(JobRuntime runtime, Map<String, StageSignals> signals) {
        this.runtime = runtime;
        this.signals = signals;
        this.shuffles = runtime.plan().stages().stream()
                .filter(StatefulStage.class::isInstance)
                .map(StatefulStage.class::cast)
                .toList();
    }

    /**
     * The stages that write to a shuffle with more than {@code maxReplay} unread in some partition, until half of that is left.
     * The brokers are asked only about shuffles that are congested or being written to.
     */
    Set<String> congestedWriters() {
        Map<String, Long> written = new HashMap<>();
        signals.forEach((stage, of) -> written.put(stage, of.takeMeanFrameBytes()));
        long limit = runtime.job().checkpoint().maxReplay();
        for (StatefulStage shuffle : shuffles) {
            long latest = shuffle.upstream().stream()
                    .mapToLong(stage -> written.getOrDefault(stage, 0L))
                    .max()
                    .orElse(0);
            if (latest > 0) {
                frameBytes.put(shuffle.name(), latest);
            } else if (!congested.contains(shuffle)) {
                continue;
            }
            long unread = mostUnread(shuffle) * frameBytes.getOrDefault(shuffle.name(), 0L);
            if (unread > limit) {
                congested.add(shuffle);
            } else if (unread <= limit / 2) {
                congested.remove(shuffle);
            }
        }
        return congested.stream()
                .flatMap(shuffle -> shuffle.upstream().stream())
                .collect(Collectors.toSet());
    }

    /** Shuffles are looked at in the order in which rows pass through them, so that none slips by. */
    boolean isEmpty() {
        return shuffles.stream().allMatch(shuffle -> mostUnread(shuffle) <= 0);
    }

    private long mostUnread(StatefulStage shuffle) {
        StageTopic stage = runtime.record().stage(shuffle.name());
        List<Long> ends = runtime.cluster().writtenOffsets(stage.topic(), stage.knownPartitions());
        return runtime.cluster().committed(stage.group(), stage.topic(), false).entrySet().stream()
                .filter(position -> position.getKey() < ends.size())
                .mapToLong(position ->
                        ends.get(position.getKey()) - position.getValue().offset())
                .max()
                .orElse(0);
    }
}
