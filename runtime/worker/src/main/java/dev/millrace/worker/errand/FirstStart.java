package dev.millrace.worker.errand;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.kafka.Cluster;
import dev.millrace.worker.record.InternalNames;
import dev.millrace.worker.record.JobFolder;
import dev.millrace.worker.record.JobId;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Gives a job that has no record its uid, unless it has run before: a fresh start would then repeat its output. */
final class FirstStart {
    /** A UUID's first group, with its dash. */
    private static final int MARK_LENGTH = 9;

    private FirstStart() {}

    /**
     * Outside Kubernetes the uid was in the record alone. So it begins with a mark of where the record belongs, by which the
     * job's remains can be told from those of its namesakes; the rest is random, so that no two starts share a name.
     *
     * @throws JobException if checkpoints or groups of the job are left
     */
    static String uid(JobFolder folder, String location, Cluster cluster) {
        JobId job = folder.job();
        String given = job.uid();
        String mark = given != null
                ? given
                : UUID.nameUUIDFromBytes((location + " " + job.folder()).getBytes(UTF_8))
                        .toString()
                        .substring(0, MARK_LENGTH);
        Stream<String> folders = folder.uidsWithCheckpoints().stream()
                .filter(uid -> uid.startsWith(mark))
                .map(uid -> "folder " + job.folder() + uid);
        Stream<String> groups = cluster.groups(InternalNames.ownedByUidFrom(mark)).stream()
                .sorted()
                .map(group -> "consumer group " + group);
        List<String> remains = Stream.concat(folders, groups).toList();
        if (!remains.isEmpty()) {
            throw folder.recordLost(
                    given != null
                            ? JobFolder.APPLY_AGAIN
                            : "give the job another name or checkpoint location, or delete what is left of it: "
                                    + String.join(", ", remains));
        }
        return given != null ? given : mark + UUID.randomUUID().toString().substring(MARK_LENGTH);
    }
}
