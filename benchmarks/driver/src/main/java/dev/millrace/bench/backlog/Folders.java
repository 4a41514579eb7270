package dev.millrace.bench.backlog;

import java.io.File;
import java.util.stream.Stream;

/** Lists folders that an engine is changing, where {@code Files.walk} would fail. */
final class Folders {
    private Folders() {}

    static Stream<File> files(File root) {
        File[] entries = root.listFiles();
        return entries == null ? Stream.of(root) : Stream.of(entries).flatMap(Folders::files);
    }
}
