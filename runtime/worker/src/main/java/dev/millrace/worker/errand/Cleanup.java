package dev.millrace.worker.errand;

import dev.millrace.connectors.kafka.Cluster;
import dev.millrace.crd.job.DeletionPolicy;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.ErrandResult;
import dev.millrace.engine.storage.StorageException;
import dev.millrace.worker.record.InternalNames;
import dev.millrace.worker.record.JobRecord;
import dev.millrace.worker.savepoint.Retained;
import java.util.List;
import java.util.Optional;

/** Removes what a deleted job created. Topics and groups go by the uid alone, so they need no readable record. */
public final class Cleanup {
    private Cleanup() {}

    /** It needs no store, so one that is out of reach leaves only files behind. */
    public static void deleteTopics(String uid, Cluster cluster) {
        cluster.deleteAll(InternalNames.ownedBy(uid));
    }

    public static ErrandResult run(Site site, String uid) {
        try {
            ErrandResult result = site.job().operations().deletionPolicy() == DeletionPolicy.RETAIN
                    ? retain(site, uid)
                    : discard(site, uid);
            deleteTopics(uid, site.cluster());
            site.folder().delete(uid);
            return result;
        } catch (StorageException e) {
            if (e.kind() != StorageException.Kind.NO_SUCH_BUCKET) {
                throw e;
            }
            deleteTopics(uid, site.cluster());
            return ErrandResult.done(null, null);
        }
    }

    private static ErrandResult retain(Site site, String uid) {
        JobRecord record = readable(site).filter(JobRecord::activated).orElse(null);
        if (record == null) {
            return ErrandResult.done(null, null);
        }
        Seal.Sealed sealed = Seal.seal(site, record, Drain.Effort.STAND_IN, true, null);
        List<String> kept = sealed.record().lineage().savepoints();
        new Retained(kept, sealed.savepoint() != null).write(site.folder());
        site.savepoints().delete(List.of(), uid, kept);
        return Seal.result(site, sealed);
    }

    private static ErrandResult discard(Site site, String uid) {
        site.savepoints()
                .delete(
                        readable(site)
                                .map(record -> record.lineage().savepoints())
                                .orElse(List.of()),
                        uid,
                        List.of());
        Retained.delete(site.folder());
        return ErrandResult.done(null, null);
    }

    /** A record that cannot be read leaves the next job of this name nothing to go on from, and that job has to know. */
    private static Optional<JobRecord> readable(Site site) {
        try {
            return site.folder().read();
        } catch (JobException e) {
            if (e.problem().reason() != Reason.CheckpointDamaged) {
                throw e;
            }
            new Retained(List.of(), false).write(site.folder());
            return Optional.empty();
        }
    }
}
