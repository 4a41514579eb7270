package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Queries that combine features, over one set of inputs. A block of {@code queries.txt} is a name with the sink's key, the
 * SQL, and the rows that Apache Flink 2.2.1 gives for it.
 */
class CombinationsTest extends JobFiles {
    private static final Path INPUTS = Call.ROOT.resolve("cli/src/test/resources/combinations");

    static Stream<Arguments> queries() throws IOException {
        return Stream.of(Files.readString(INPUTS.resolve("queries.txt")).split("\n\n"))
                .map(block -> {
                    List<String> lines = block.lines().toList();
                    Map<Boolean, List<String>> rest =
                            lines.stream().skip(1).collect(Collectors.partitioningBy(line -> line.startsWith("{")));
                    return Arguments.of(lines.get(0), String.join("\n", rest.get(false)), rest.get(true));
                });
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("queries")
    void previewGivesFlinksRows(String heading, String sql, List<String> expected) throws IOException {
        YAMLMapper yaml = new YAMLMapper();
        ObjectNode spec =
                (ObjectNode) yaml.readTree(INPUTS.resolve("sources.yaml").toFile());
        spec.forEach(list -> ((ArrayNode) list)
                .removeIf(input -> !Pattern.compile("\\b" + input.get("name").asText() + "\\b")
                        .matcher(sql)
                        .find()));
        ArrayNode key = spec.putArray("sinks")
                .addObject()
                .put("name", "results")
                .put("topic", "results")
                .put("sql", sql)
                .putArray("key");
        Stream.of(heading.split(" ")).skip(2).forEach(key::add);
        ObjectNode manifest = ((ObjectNode) yaml.readTree(TOTALS)).set("spec", spec);
        Files.copy(INPUTS.resolve("customers.csv"), folder.resolve("customers.csv"));
        List<Object> args = new ArrayList<>(List.of("preview", job(yaml.writeValueAsString(manifest))));
        spec.get("sources")
                .findValuesAsText("topic")
                .forEach(name -> args.addAll(List.of("--input", name + "=" + INPUTS.resolve(name + ".jsonl"))));

        Call call = Call.millrace(args.toArray());

        assertThat(call.status()).as(call.err()).isZero();
        assertThat(Sample.rows(call.rows())).containsExactlyInAnyOrderElementsOf(Sample.rows(expected));
    }
}
