package dev.millrace.cli;

import dev.millrace.cli.manifest.Manifest;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.Source;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Parameters;

/** A command that takes one manifest. */
abstract class JobCommand extends ManifestCommand {
    @Parameters(index = "0", paramLabel = "JOB.yaml", description = "The manifest, in YAML or JSON; - reads stdin.")
    String file = "";

    final List<Manifest> manifests() throws IOException {
        return manifests(file);
    }

    final Manifest manifest() throws IOException {
        return manifest(file);
    }

    final void checkSource(String option, String source, JobDefinition job) {
        checkKnown(
                option,
                "source",
                source,
                job.sources().stream().map(Source::name).toList());
    }
}
