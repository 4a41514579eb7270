package dev.millrace.engine.task;

import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.Envelope;
import dev.millrace.engine.binary.UnreadableException;
import dev.millrace.engine.data.ByteSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The file in a snapshot that holds all but the keyed state. Its version is that of the snapshot as a whole. */
final class FactsFile {
    private static final String NAME = "task.facts";
    private static final int VERSION = 2;

    private FactsFile() {}

    static ByteSink newContent() {
        ByteSink content = new ByteSink(256);
        content.setSize(Envelope.SIZE);
        return content;
    }

    static void write(Path folder, ByteSink content) {
        try {
            Files.write(folder.resolve(NAME), Envelope.seal(content.toArray(), VERSION));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write a snapshot to " + folder + ": " + e, e);
        }
    }

    /** Version 2 ends with the epochs of the task's inputs, and is otherwise version 1. */
    static boolean hasEpochs(BinaryReader facts) {
        return Envelope.version(facts) >= 2;
    }

    /**
     * Reads the file and deletes it, because the folder is about to change and must not pass for a snapshot again. Returns
     * nothing if the folder is empty or missing.
     */
    static Optional<BinaryReader> take(Path folder) {
        Path file = folder.resolve(NAME);
        try {
            if (Files.exists(file)) {
                BinaryReader facts = Envelope.open(Files.readAllBytes(file), VERSION, file.toString());
                Files.delete(file);
                return Optional.of(facts);
            }
            Files.createDirectories(folder);
            try (Stream<Path> files = Files.list(folder)) {
                if (files.findAny().isPresent()) {
                    throw new UnreadableException(folder + " is neither empty nor a snapshot: it has no " + NAME);
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot open the state in " + folder + ": " + e, e);
        }
    }
}
