package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The examples, and the reference cases, whose expected rows are those that Apache Flink 2.2.1 gives. */
class SamplesTest {
    static Stream<Sample> samples() throws IOException {
        return Stream.concat(Sample.in("examples").stream(), Sample.in("cli/src/test/resources/cases").stream());
    }

    @ParameterizedTest
    @MethodSource("samples")
    void previewGivesTheExpectedRows(Sample sample, @TempDir Path scratch) throws IOException {
        List<Object> args = new ArrayList<>(List.of("preview", sample.built(scratch)));
        sample.inputs().forEach((source, file) -> args.addAll(List.of("--input", source + "=" + file)));

        Call call = Call.millrace(args.toArray());

        assertThat(call.status()).as(sample + ": " + call.err()).isZero();
        assertThat(Sample.rows(call.rows())).as("%s", sample).containsExactlyInAnyOrderElementsOf(sample.expected());
    }
}
