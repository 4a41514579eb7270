package dev.millrace.operator.observe;

import dev.millrace.operator.model.JobId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Each job's {@link JobMemory}. A job may vanish unannounced, so memories are dropped when they go unused. */
public final class JobMemories {
    /** Far longer than any job goes without a round. */
    private static final Duration KEPT = Duration.ofMinutes(10);

    private final Map<String, JobMemory> byUid = new ConcurrentHashMap<>();
    private final InstantSource clock;

    public JobMemories(InstantSource clock) {
        this.clock = clock;
    }

    public JobMemory of(JobId job) {
        Instant now = clock.instant();
        if (!byUid.containsKey(job.uid())) {
            byUid.values().removeIf(memory -> memory.usedAt.isBefore(now.minus(KEPT)));
        }
        JobMemory memory = byUid.computeIfAbsent(job.uid(), uid -> new JobMemory());
        memory.usedAt = now;
        return memory;
    }
}
