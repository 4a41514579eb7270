package dev.millrace.engine.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.engine.binary.UnreadableException;
import dev.millrace.engine.storage.ObjectStore;
import java.util.List;
import java.util.zip.CRC32C;

/** A checkpoint's files, written after all of them. */
record Manifest(long offset, List<Entry> files) {
    static final StoredJson<Manifest> FORMAT = new StoredJson<>("the checkpoint's manifest", Manifest.class);

    static final String NAME = "manifest.json";

    static Manifest read(ObjectStore store, String prefix, CheckpointRef ref) {
        byte[] bytes = store.read(prefix + ref.name() + "/" + NAME)
                .orElseThrow(() -> new UnreadableException("its manifest is missing"));
        if (checksum(bytes) != ref.manifestCrc32c()) {
            throw new UnreadableException("its manifest fails its checksum");
        }
        return FORMAT.read(new String(bytes, UTF_8));
    }

    static long checksum(byte[] bytes) {
        var crc = new CRC32C();
        crc.update(bytes);
        return crc.getValue();
    }

    /** @param checkpoint the name of the checkpoint that uploaded the file, which may be an earlier one */
    record Entry(String name, String checkpoint, long size, long crc32c) {

        /** Table files never change once written, so checkpoints share them. */
        boolean isShared() {
            return name.endsWith(".sst");
        }

        StoredFile file() {
            return new StoredFile(name, size, crc32c);
        }

        String path() {
            return checkpoint + "/" + name;
        }
    }
}
