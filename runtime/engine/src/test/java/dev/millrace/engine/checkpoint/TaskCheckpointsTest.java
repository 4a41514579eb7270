package dev.millrace.engine.checkpoint;

import java.util.ArrayList;
import org.junit.jupiter.api.BeforeEach;
import java.nio.file.Files;
import dev.millrace.engine.storage.FolderStore;
import java.io.IOException;
import java.util.List;
import dev.millrace.engine.storage.ObjectStore;
import org.junit.jupiter.params.ParameterizedTest;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.Test;
import dev.millrace.engine.binary.UnreadableException;
import org.junit.jupiter.params.provider.ValueSource;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
class TaskCheckpointsTest {
    private static final String PREFIX = "task/";

    @TempDir
    private Path folder;

    private ObjectStore store;

    @BeforeEach
    void openStore() {
        store = new FolderStore(folder.resolve("store"));
    }

    @Test
    void aTableFileIsUploadedOnceAndKeptWhileACheckpointRefersToIt() throws IOException {
        TaskCheckpoints owner = owner(1);
        upload(owner, 1, "1.sst", "2.sst", "CURRENT");
        CheckpointRef second = upload(owner, 2, "2.sst", "3.sst", "CURRENT");

        owner.sweep(List.of(second));

        assertThat(store.list(PREFIX)).containsExactly("task/1-1/2.sst", "task/1-2/3.sst", "task/1-2/CURRENT", "task/1-2/manifest.json");
        assertThat(restore(owner(2), second)).containsExactly("2.sst", "3.sst", "CURRENT");
    }

    @Test
    void aNewOwnerBuildsOnWhatItRestoredAndSweepsItsPredecessorsOrphans() throws IOException {
        TaskCheckpoints first = owner(1);
        CheckpointRef named = upload(first, 1, "1.sst");
        upload(first, 2, "1.sst", "2.sst");
        TaskCheckpoints second = owner(2);
        restore(second, named);

        second.sweep(List.of(upload(second, 1, "1.sst", "2.sst")));

        assertThat(store.list(PREFIX)).containsExactly("task/1-1/1.sst", "task/2-1/2.sst", "task/2-1/manifest.json");
    }

    @Test
    void aReplacedOwnerDeletesNothingOfItsSuccessors() throws IOException {
        TaskCheckpoints zombie = owner(1);
        CheckpointRef old = upload(zombie, 1, "1.sst");
        TaskCheckpoints successor = owner(2);
        restore(successor, old);
        CheckpointRef current = upload(successor, 1, "1.sst", "2.sst");

        zombie.sweep(List.of(old));

        assertThat(restore(owner(3), current)).containsExactly("1.sst", "2.sst");
    }

    @Test
    void aWholeLocalCopySavesTheDownload() throws IOException {
        CheckpointRef ref = upload(owner(1), 1, "1.sst");
        store.delete(List.of("task/1-1/1.sst"));

        assertThat(restore(new TaskCheckpoints(store, PREFIX, folder.resolve("local-1"), 2), ref)).containsExactly("1.sst");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2.sst", "manifest.json"})
    void aDamagedCheckpointGivesWayToTheOneBefore(String file) throws IOException {
        TaskCheckpoints owner = owner(1);
        CheckpointRef older = upload(owner, 1, "1.sst");
        CheckpointRef newer = upload(owner, 2, "1.sst", "2.sst");
        store.write("task/1-2/" + file, "9.sst".getBytes(UTF_8));

        assertThat(owner(2).restore(List.of(newer, older), folder.resolve("live"))).containsExactly(older);
        assertThat(Folders.entries(folder.resolve("live"))).containsExactly(folder.resolve("live/1.sst"));
        assertThatThrownBy(() -> restore(owner(3), newer)).isInstanceOf(UnreadableException.class).hasMessageContaining("fails its checksum");
    }

    @Test
    void manifestVersion1() {
        String stored = "{\"version\":1,\"offset\":40,\"files\":[{\"name\":\"1.sst\",\"checkpoint\":\"3-9\",\"size\":5,\"crc32c\":123}]}";
        var manifest = new Manifest(40, List.of(new Manifest.Entry("1.sst", "3-9", 5, 123)));

        assertThat(Manifest.FORMAT.read(stored)).isEqualTo(manifest);
        assertThat(Manifest.FORMAT.write(manifest)).isEqualTo(stored);
    }

    private TaskCheckpoints owner(long epoch) {
        return new TaskCheckpoints(store, PREFIX, folder.resolve("local-" + epoch), epoch);
    }

    /** Each file holds its own name. */
    private static CheckpointRef upload(TaskCheckpoints owner, long sequence, String... files) throws IOException {
        Path snapshot = Files.createDirectory(owner.snapshotFolder(sequence));
        for (String file : files) {
            Files.writeString(snapshot.resolve(file), file);
        }
        return owner.upload(sequence, sequence * 10, 0);
    }

    private List<String> restore(TaskCheckpoints owner, CheckpointRef ref) throws IOException {
        Path live = folder.resolve("live");
        owner.restore(List.of(ref), live);
        List<String> contents = new ArrayList<>();
        for (Path file : Folders.entries(live)) {
            contents.add(Files.readString(file));
        }
        return contents;
    }
}
