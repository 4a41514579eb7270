package dev.millrace.operator.observe;

import dev.millrace.crd.protocol.StageReport;
import dev.millrace.crd.protocol.TaskReport;
import dev.millrace.crd.protocol.WorkerReport;
import dev.millrace.crd.status.Ledger.Cause;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What asking one run of a worker's container has yielded.
 *
 * @param report the newest, which outlasts a few failed requests
 * @param failingSince null while requests succeed
 */
public record Contact(
        @Nullable WorkerReport report, @Nullable Instant failingSince, String failure) {
    /** Before the first request has ended, or while the container does not run. */
    public static final Contact NONE = new Contact(null, null, "");

    private static final Duration REPORT_OUTLASTS = Duration.ofSeconds(10);
    private static final Duration UNREACHABLE_AFTER = Duration.ofSeconds(30);

    public static Contact answered(WorkerReport report) {
        return new Contact(report, null, "");
    }

    public Contact failed(String why, Instant now) {
        Instant since = Objects.requireNonNullElse(failingSince, now);
        return new Contact(now.isBefore(since.plus(REPORT_OUTLASTS)) ? report : null, since, why);
    }

    Optional<String> lastingFailure(Instant now) {
        return failingSince == null || now.isBefore(failingSince.plus(UNREACHABLE_AFTER))
                ? Optional.empty()
                : Optional.of(failure);
    }

    /** What is worth a decision at once when it changes, unlike offsets and times. Throws if the report lacks a part. */
    List<Object> gist() {
        if (report == null) {
            return List.of(failingSince != null);
        }
        List<Object> gist = new ArrayList<>(
                List.of(report.completed(), report.draining(), report.retired(), report.checkpointFailure() != null));
        if (report.problem() != null) {
            gist.add(Cause.of(report.problem()).reason());
        }
        for (StageReport stage : report.stages()) {
            long running = stage.tasks().stream()
                    .filter(task -> task.state() != TaskReport.State.RESTORING)
                    .count();
            gist.add(List.of(stage.shape(), stage.liveSlots(), running));
        }
        return gist;
    }
}
