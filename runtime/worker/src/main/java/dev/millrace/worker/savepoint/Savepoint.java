package dev.millrace.worker.savepoint;

import dev.millrace.engine.checkpoint.StoredFile;
import dev.millrace.engine.checkpoint.StoredJson;
import dev.millrace.engine.upgrade.StateLayout;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A savepoint's manifest, written after its files. Those are {@code STAGE/PARTITION/FILE}, beside it.
 *
 * @param takenAt epoch milliseconds
 * @param state by stage, in the order of the partitions
 * @param resets the nonces of those that the job had made
 */
public record Savepoint(
        long takenAt,
        StateLayout layout,
        int shufflePartitions,
        Map<String, SourcePositions> sources,
        Map<String, List<Part>> state,
        List<Long> resets) {
    static final String MANIFEST = "savepoint.json";
    static final StoredJson<Savepoint> FORMAT = new StoredJson<>("the savepoint's manifest", Savepoint.class);

    /** One task's snapshot, and its count of bad rows. */
    public record Part(List<StoredFile> files, long badRows) {}

    /** False if the brokers had lost a source's offsets. The state is then of use only with a reset. */
    public boolean hasAllPositions() {
        return sources.values().stream().allMatch(source -> source.firstLost().isEmpty());
    }

    /** By their keys, relative to the manifest. */
    Map<String, StoredFile> files() {
        Map<String, StoredFile> files = new TreeMap<>();
        state.forEach((stage, parts) -> {
            for (int partition = 0; partition < parts.size(); partition++) {
                for (StoredFile file : parts.get(partition).files()) {
                    files.put(key(stage, partition, file), file);
                }
            }
        });
        return files;
    }

    static String key(String stage, int partition, StoredFile file) {
        return stage + "/" + partition + "/" + file.name();
    }
}
