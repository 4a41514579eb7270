package dev.millrace.cli;

import dev.millrace.cli.demo.Demo;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
        name = "demo",
        description = "Runs a job on an embedded Kafka, kills its worker, restores it, and checks the result.")
final class DemoCommand extends Subcommand {
    @Override
    public Integer call() throws IOException, InterruptedException {
        try (ShutdownGuard guard = new ShutdownGuard();
                TemporaryFolder folder = TemporaryFolder.create("millrace-demo")) {
            Demo demo = new Demo(folder.path(), out(), err());
            guard.onSignal(demo::cancel);
            return demo.run() ? ExitCode.OK : Main.FAULT;
        }
    }
}
