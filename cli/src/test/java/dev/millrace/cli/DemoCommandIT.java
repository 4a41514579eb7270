package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class DemoCommandIT {
    @TempDir
    private Path temporary;

    private Path out;
    private Path err;
    private Process demo;

    @BeforeEach
    void start(@TempDir Path logs) throws IOException {
        out = logs.resolve("out");
        err = logs.resolve("err");
        demo = Call.process(temporary, "demo")
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
    }

    @AfterEach
    void kill() {
        demo.destroyForcibly().onExit().join();
    }

    @Test
    void survivesAKillWithTheRightResultAndLeavesNothingBehind() throws Exception {
        int status = demo.waitFor();

        assertThat(status).as(Files.readString(err)).isZero();
        assertThat(err).content().containsSubsequence("First results", "kill -9", "Results flow again");
        assertThat(out).content().contains("OK: all 1,000 totals are right");
        assertThat(workers()).hasSize(2).noneMatch(DemoCommandIT::isAlive);
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    @Tag("slow")
    void cleansUpWhenInterrupted() throws Exception {
        await().atMost(Duration.ofMinutes(2)).until(() -> !workers().isEmpty());

        demo.destroy();

        assertThat(demo.waitFor()).isEqualTo(143);
        assertThat(out).isEmptyFile();
        assertThat(workers()).noneMatch(DemoCommandIT::isAlive);
        assertThat(temporary).isEmptyDirectory();
    }

    private List<Long> workers() throws IOException {
        return Pattern.compile("worker, process (\\d+)")
                .matcher(Files.readString(err))
                .results()
                .map(match -> Long.valueOf(match.group(1)))
                .toList();
    }

    private static boolean isAlive(long pid) {
        return ProcessHandle.of(pid).isPresent();
    }
}
