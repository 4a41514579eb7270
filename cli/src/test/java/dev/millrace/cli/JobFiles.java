package dev.millrace.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Gives the tests of a command a folder and a job to vary. */
abstract class JobFiles {
    static final String TOTALS = """
            apiVersion: millrace.dev/v1alpha1
            kind: StreamingJob
            metadata: {name: shop}
            spec:
              sources:
                - name: orders
                  topic: orders
                  columns:
                    - {name: region, type: STRING}
                    - {name: qty, type: BIGINT}
              sinks:
                - name: totals
                  topic: totals
                  key: [region]
                  sql: |
                    SELECT region, SUM(qty) AS units
                    FROM orders GROUP BY region
            """;

    @TempDir
    Path folder;

    Path job(String manifest) throws IOException {
        return write("job.yaml", manifest);
    }

    Path write(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }

    /** Adds lines at the top of the spec. */
    static String with(String manifest, String... fields) {
        return manifest.replace(
                "\nspec:\n", "\nspec:\n" + String.join("\n", fields).indent(2));
    }
}
