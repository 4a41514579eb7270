package dev.millrace.engine.checkpoint;

import java.util.List;

/** A checkpoint's files, written after all of them. */
record Manifest(long offset, List<Entry> files) {
    static final StoredJson<Manifest> FORMAT = new StoredJson<>("the checkpoint's manifest", 1, Manifest.class);

    /** @param checkpoint the name of the checkpoint that uploaded the file, which may be an earlier one */
    record Entry(String name, String checkpoint, long size, long crc32c) {

        /** Table files never change once written, so checkpoints share them. */
        boolean isShared() {
            return name.endsWith(".sst");
        }

        String path() {
            return checkpoint + "/" + name;
        }
    }
}
