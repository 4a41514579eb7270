package dev.millrace.worker.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.engine.binary.UnreadableException;
import dev.millrace.engine.storage.ObjectStore;
import java.util.List;
import java.util.Optional;

/** A job's part of the store: its record, and its checkpoints under {@code UID/RUN/STAGE/PARTITION/}. */
public record JobFolder(ObjectStore store, JobId job) {

    /** How a job on Kubernetes starts afresh. */
    public static final String APPLY_AGAIN = "delete the job and apply it again";

    public Optional<JobRecord> read() {
        Optional<byte[]> stored = store.read(job.recordKey());
        try {
            return stored.isEmpty()
                    ? Optional.empty()
                    : Optional.of(JobRecord.FORMAT.read(new String(stored.get(), UTF_8)));
        } catch (UnreadableException e) {
            throw new JobException(
                    Reason.CheckpointDamaged,
                    job.recordKey() + " under spec.checkpoint.location cannot be used: " + e.getMessage(),
                    e);
        }
    }

    /** @param afresh how to start the job from nothing */
    public JobException recordLost(String afresh) {
        return new JobException(
                Reason.ProgressLost,
                "the job has started before, but its record " + job.recordKey()
                        + " is not under spec.checkpoint.location. Put it back, and keep the bucket's expiry rules away from it. To start afresh, which repeats the output, "
                        + afresh);
    }

    /** Of all jobs of this name. */
    public List<String> uidsWithCheckpoints() {
        return store.list(job.folder()).stream()
                .map(key -> key.substring(job.folder().length()))
                .filter(path -> path.contains("/"))
                .map(path -> path.substring(0, path.indexOf('/')))
                .distinct()
                .toList();
    }

    public void write(JobRecord record) {
        store.write(job.recordKey(), JobRecord.FORMAT.write(record).getBytes(UTF_8));
    }

    /** Ends in {@code /}. */
    public String checkpoints(JobRecord record, String stage, int partition) {
        return job.folder() + record.uid() + "/" + record.run() + "/" + stage + "/" + partition + "/";
    }

    /** Deletes the record last, so that an interrupted clean-up still finds it. */
    public void delete(String uid) {
        store.delete(store.list(job.folder() + uid + "/"));
        store.delete(List.of(job.recordKey()));
    }
}
