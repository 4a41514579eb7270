package dev.millrace.system.rig;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program that has run to its end. */
public record Command(List<String> line, int status, String out, String err) {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    static Command run(String input, List<String> line) {
        try {
            Path out = Files.createTempFile("millrace", ".out");
            Path err = Files.createTempFile("millrace", ".err");
            try {
                Process process = new ProcessBuilder(line)
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start();
                try (OutputStream stdin = process.getOutputStream()) {
                    stdin.write(input.getBytes(StandardCharsets.UTF_8));
                }
                if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                    process.destroyForcibly();
                    throw new AssertionError(line + " did not end within " + LIMIT);
                }
                return new Command(line, process.exitValue(), Files.readString(out), Files.readString(err));
            } finally {
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** The output of a program that must have succeeded. */
    public String output() {
        if (status != 0) {
            throw new AssertionError(String.join(" ", line) + " exited with " + status + ": " + err + out);
        }
        return out;
    }

    /** The complaint of a program that must have failed. */
    public String refusal() {
        if (status == 0) {
            throw new AssertionError(String.join(" ", line) + " should have failed, but said: " + out);
        }
        return err;
    }
}
