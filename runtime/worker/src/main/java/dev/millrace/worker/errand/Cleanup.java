package dev.millrace.worker.errand;

import dev.millrace.connectors.kafka.Cluster;
import dev.millrace.engine.storage.ObjectStore;
import dev.millrace.engine.storage.StorageException;
import dev.millrace.worker.record.InternalNames;
import dev.millrace.worker.record.JobFolder;
import dev.millrace.worker.record.JobId;
import java.util.function.Supplier;

/** Removes all that a deleted job created. It goes by the uid alone, so it needs neither the plan nor a readable record. */
public final class Cleanup {
    private Cleanup() {}

    /** The brokers come first, so that a store that is out of reach leaves only files behind. */
    public static void run(String uid, Cluster cluster, Supplier<ObjectStore> stores, JobId job) {
        cluster.deleteAll(InternalNames.ownedBy(uid));
        try (ObjectStore store = stores.get()) {
            new JobFolder(store, job).delete(uid);
        } catch (StorageException e) {
            if (e.kind() != StorageException.Kind.NO_SUCH_BUCKET) {
                throw e;
            }
        }
    }
}
