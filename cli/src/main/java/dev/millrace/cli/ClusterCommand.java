package dev.millrace.cli;

import dev.millrace.cli.cluster.ClusterException;
import dev.millrace.cli.cluster.Jobs;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** A command that acts on the jobs of a cluster. */
abstract class ClusterCommand extends Subcommand {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "Default: the context's.")
    private @Nullable String namespace;

    @Option(names = "--context", paramLabel = "CONTEXT", description = "Default: the kubeconfig's current one.")
    private @Nullable String context;

    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "Default: KUBECONFIG, or else ~/.kube/config.")
    private @Nullable String kubeconfig;

    abstract void act(Jobs jobs) throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        try (Jobs jobs = Jobs.connect(kubeconfig, context, namespace)) {
            act(jobs);
            return ExitCode.OK;
        } catch (ClusterException e) {
            err().println("millrace: " + e.getMessage());
            return e.isWrongCall() ? ExitCode.USAGE : Main.FAULT;
        }
    }
}
