package dev.millrace.cli;

import dev.millrace.cli.cluster.Pause;
import dev.millrace.cli.cluster.Request;
import picocli.CommandLine.Command;

@Command(name = "pause", description = "Stops a job on Kubernetes, and prints the location of its savepoint.")
final class PauseCommand extends RequestCommand {
    @Override
    Request request() {
        return new Pause();
    }
}
