package dev.millrace.worker;

import dev.millrace.crd.job.SavepointPolicy;
import dev.millrace.crd.protocol.TaskReport;
import dev.millrace.crd.protocol.WorkerReport;
import dev.millrace.worker.errand.Site;
import dev.millrace.worker.errand.TakeSavepoint;
import dev.millrace.worker.record.JobRecord;
import dev.millrace.worker.savepoint.Savepoints;
import dev.millrace.worker.slot.Problems;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the savepoints that the spec asks for, where there is no operator to. */
final class LocalSavepoints {
    private static final Logger LOG = LoggerFactory.getLogger(LocalSavepoints.class);
    private static final Duration RETRY = Duration.ofSeconds(30);

    private final Site site;
    private final SavepointPolicy policy;
    private final int run;
    private Instant dueAt;

    LocalSavepoints(Site site, JobRecord record) {
        this.site = site;
        this.run = record.run();
        this.policy = site.job().operations().savepoint();
        List<String> names = record.lineage().savepoints();
        Instant last = names.isEmpty()
                ? site.clock().instant()
                : Instant.ofEpochMilli(new Savepoints(site.folder())
                        .describe(names.get(names.size() - 1), site.job().checkpoint())
                        .takenAt());
        this.dueAt = policy.nonce() == record.lineage().savepointNonce() ? after(last) : Instant.MIN;
    }

    private Instant after(Instant last) {
        return policy.every() == null ? Instant.MAX : last.plus(policy.every());
    }

    void takeIfDue(WorkerReport report) {
        List<TaskReport> tasks = report.stages().stream()
                .flatMap(stage -> stage.tasks().stream())
                .toList();
        if (site.clock().instant().isBefore(dueAt)
                || report.problem() != null
                || report.stages().stream().allMatch(stage -> stage.liveSlots() == 0)
                || report.stages().stream().anyMatch(stage -> !stage.shape().source() && stage.liveSlots() == 0)
                || tasks.stream().anyMatch(task -> task.state() == TaskReport.State.RESTORING)) {
            return;
        }
        try {
            if (site.isAtRun(run)) {
                LOG.info("Wrote savepoint {}", TakeSavepoint.run(site).location());
            }
            dueAt = after(site.clock().instant());
        } catch (RuntimeException e) {
            LOG.warn("{}", Problems.of(e, site.job()));
            dueAt = site.clock().instant().plus(RETRY);
        }
    }
}
