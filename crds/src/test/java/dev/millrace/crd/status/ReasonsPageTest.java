package dev.millrace.crd.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crd.job.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReasonsPageTest {
    @Test
    void everyReasonHasARowOnTheOperationsPage() throws IOException {
        String page = Files.readString(Path.of(System.getProperty("millrace.root"), "docs/operations.md"));
        List<String> named = page.substring(page.indexOf("\n## Reasons"))
                .lines()
                .filter(line -> line.startsWith("| `"))
                .flatMap(row ->
                        Stream.of(row.split("\\|", -1)[1].replace("`", "").split(",", -1)))
                .map(String::strip)
                .toList();
        assertThat(named)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(Reason.values()).map(Reason::name).toList());
    }
}
