package dev.millrace.worker.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.spec.SpecValidator;
import dev.millrace.worker.LocalRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A worker in a JVM of its own, with an empty state folder, to be killed or frozen. */
public final class ProcessWorker implements AutoCloseable {
    private final Process process;
    private final Path log;

    public ProcessWorker(EventJob job, Map<String, String> environment, int ordinal, int workers) throws IOException {
        Path folder = job.newFolder();
        Path spec = Files.writeString(folder.resolve("spec.json"), job.spec().toString());
        log = folder.resolve("log");
        var builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                ProcessWorker.class.getName(),
                job.name(),
                spec.toString(),
                Integer.toString(ordinal),
                Integer.toString(workers));
        builder.environment().putAll(environment);
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    public static void main(String[] args) throws IOException {
        Path spec = Path.of(args[1]);
        JobDefinition job = SpecValidator.validate(new JsonMapper().readTree(spec.toFile()));
        new LocalRun(
                        EventJob.NAMESPACE,
                        args[0],
                        job,
                        spec.getParent(),
                        spec.resolveSibling("state"),
                        Integer.parseInt(args[2]),
                        Integer.parseInt(args[3]))
                .run();
    }

    public void freeze() throws IOException {
        signal("STOP");
    }

    public void thaw() throws IOException {
        signal("CONT");
    }

    private void signal(String name) throws IOException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
        assertThat(kill.onExit().join().exitValue()).isZero();
    }

    public int awaitExit() {
        assertThat(process.onExit()).succeedsWithin(Eventually.PATIENCE);
        return process.exitValue();
    }

    public String log() throws IOException {
        return Files.readString(log);
    }

    /** Kills the process with SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
