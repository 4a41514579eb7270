package dev.millrace.operator.apply;

import dev.millrace.crd.status.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which statuses are worth a write. Figures move all the time, and every write goes to etcd and to every watcher. */
final class StatusPace {
    static final Duration FIGURES_INTERVAL = Duration.ofSeconds(10);

    private StatusPace() {}

    static boolean isDue(@Nullable JobStatus stored, JobStatus next, Instant writtenAt, Instant now) {
        if (stored == null || !essence(stored).equals(essence(next))) {
            return true;
        }
        return !stored.equals(next) && !now.isBefore(writtenAt.plus(FIGURES_INTERVAL));
    }

    /** All that later decisions and Events rest on, and whether the lag is known, so that a stale one is blanked at once. */
    private static List<Object> essence(JobStatus status) {
        return List.of(
                status.ledger(),
                status.phase(),
                Objects.toString(status.reason(), ""),
                status.observedGeneration(),
                status.conditions().stream()
                        .map(condition ->
                                List.of(condition.status(), condition.reason(), condition.observedGeneration()))
                        .toList(),
                status.pods(),
                status.stages(),
                status.lag() == null);
    }
}
