package dev.millrace.worker.errand;

import dev.millrace.worker.record.JobRecord;
import dev.millrace.worker.record.Lineage;
import dev.millrace.worker.savepoint.Savepoints;
import java.util.List;

/** Keeps a job's newest savepoints, by count. */
final class Retention {
    private Retention() {}

    /**
     * Enters a new savepoint in the record, writes that, and deletes those that are then too many. The run's origin may
     * go too: a run that could be drained has checkpoints of its own.
     */
    static JobRecord add(Site site, JobRecord record, String name) {
        Lineage lineage = record.lineage().withSavepoint(name);
        List<String> all = lineage.savepoints();
        // One that lacks positions is no way back, so it must not push out one that is.
        int count = site.savepoints().read(name).hasAllPositions()
                ? site.job().operations().savepoint().retain()
                : all.size();
        List<String> kept = all.subList(Math.max(0, all.size() - count), all.size());

        JobRecord written = site.folder().write(record.withLineage(lineage.withSavepoints(kept)));
        // Unfinished ones go too, but none that is newer: its writer may have replaced this errand.
        site.savepoints()
                .delete(other -> !kept.contains(other)
                        && (all.contains(other)
                                || (Savepoints.isBy(other, record.uid()) && other.compareTo(name) < 0)));
        return written;
    }
}
