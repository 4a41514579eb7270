package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sql.function.Functions;
import dev.millrace.sql.function.ScalarFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FunctionReferenceTest {
    private static final Path MANUAL = Path.of(System.getProperty("millrace.root"), "docs", "functions.md");
    private static final String START = "<!-- Generated from Functions.FAMILIES by FunctionReferenceTest. -->\n";
    private static final String END = "<!-- End of the generated part. -->";

    @Test
    void theManualListsEveryFunctionAsItIsDefined() throws IOException {
        String manual = Files.readString(MANUAL).replace("\r\n", "\n");
        String current = manual.substring(0, manual.indexOf(START) + START.length())
                + reference()
                + manual.substring(manual.indexOf(END));
        if (Boolean.getBoolean("millrace.updateDocs")) {
            Files.writeString(MANUAL, current);
            manual = current;
        }

        assertThat(manual)
                .as("docs/functions.md; run this test with -Dmillrace.updateDocs to rewrite it")
                .isEqualTo(current);
    }

    private static String reference() {
        StringBuilder text = new StringBuilder("\n");
        for (Functions.Family family : Functions.FAMILIES) {
            text.append("## ").append(family.title()).append("\n\n| Written | Gives |\n|---|---|\n");
            family.functions().forEach(function -> text.append(row(function)));
            text.append('\n');
        }
        return text.toString();
    }

    private static String row(ScalarFunction function) {
        String aliases = function.names().stream()
                .skip(1)
                .map(name -> ", `" + name.replace("|", "\\|") + "`")
                .collect(Collectors.joining());
        return "| `" + function.usage() + "`" + aliases + " | " + function.doc() + " |\n";
    }
}
