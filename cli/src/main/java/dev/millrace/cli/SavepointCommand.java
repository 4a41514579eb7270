package dev.millrace.cli;

import dev.millrace.cli.cluster.Request;
import dev.millrace.cli.cluster.Savepoint;
import picocli.CommandLine.Command;

@Command(name = "savepoint", description = "Has a job on Kubernetes write a savepoint, and prints its location.")
final class SavepointCommand extends RequestCommand {
    @Override
    Request request() {
        return new Savepoint();
    }
}
