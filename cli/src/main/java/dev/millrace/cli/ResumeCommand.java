package dev.millrace.cli;

import dev.millrace.cli.cluster.Request;
import dev.millrace.cli.cluster.Resume;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "resume", description = "Lets a paused job on Kubernetes go on.")
final class ResumeCommand extends RequestCommand {
    @Option(
            names = "--skip",
            description = "Passes over the bad record, or the missing offsets, that the job paused at.")
    private boolean skip;

    @Override
    Request request() {
        return new Resume(skip, Instant.now());
    }
}
