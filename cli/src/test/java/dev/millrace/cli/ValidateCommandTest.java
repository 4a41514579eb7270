package dev.millrace.cli;

import static dev.millrace.cli.Call.millrace;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValidateCommandTest extends JobFiles {
    @Test
    void acceptsAJobWithoutAddressesAndWarnsOfUnboundedState() throws IOException {
        Call call = millrace("validate", job(TOTALS));

        assertThat(call.status()).isZero();
        assertThat(call.rows()).containsExactly("shop is valid");
        assertThat(call.err()).startsWith("warning: ").contains("job.yaml:15: sink totals", "without bound");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            topic: orders | topc: orders                 | 7  | did you mean 'topic'?
            type: BIGINT  | type: DECIMAL(10,2)          | 10 | "DECIMAL(10,2)" in quotes
            type: BIGINT  | type: BIGGINT                | 10 | BIGGINT
            type: BIGINT  | type: BIGINT, unit: millis   | 10 | TIMESTAMP
            name: qty     | name: on                     | 10 | put it in quotes
            FROM orders   | FROM ordrs                   | 17 | ordrs
            key: [region] | key: [zone]                  | 14 | zone
            v1alpha1      | v1                           | 1  | must be millrace.dev/v1alpha1
            StreamingJob  | Streamingjob                 | 2  | must be StreamingJob
            name: shop    | name: Shop                   | 3  | lower-case
            name: shop    | name: shop, namepsace: sales | 3  | did you mean 'namespace'?
            """)
    void namesTheLineOfAFault(String right, String wrong, int line, String advice) throws IOException {
        Path job = job(TOTALS.replace(right, wrong));

        Call call = millrace("validate", job);

        assertThat(call.status()).isEqualTo(1);
        assertThat(call.out()).isEmpty();
        assertThat(call.err()).contains(job + ":" + line + ": ", advice).doesNotContain("\tat ");
    }

    @Test
    void checksTheValuesOfKafkasProperties() throws IOException {
        Call call = millrace("validate", job(with(TOTALS, "kafka: {properties: {linger.ms: soon}}")));

        assertThat(call.status()).isEqualTo(1);
        assertThat(call.err()).contains("job.yaml:5: spec.kafka.properties", "linger.ms");
    }

    @Test
    void warnsOfALetterThatKubectlWouldTakeForABoolean() throws IOException {
        Call call = millrace("validate", job(TOTALS.replace("qty", "n")));

        assertThat(call.status()).isZero();
        assertThat(call.err()).contains("job.yaml:10: spec.sources[0].columns[1].name: kubectl reads a bare y or n");
    }

    @Test
    void checksEveryJobOfAFileWhereOtherCommandsAskForOne() throws IOException {
        Path file = job(TOTALS.replace("shop", "broken").replace("SUM(qty)", "SUM(") + "---\n" + TOTALS);

        Call all = millrace("validate", file);

        assertThat(all.status()).isEqualTo(1);
        assertThat(all.rows()).containsExactly("shop is valid");
        assertThat(millrace("explain", file).err()).contains("holds the jobs broken, shop; choose one with --job");
        assertThat(millrace("explain", file, "--job", "shop").status()).isZero();
    }
}
