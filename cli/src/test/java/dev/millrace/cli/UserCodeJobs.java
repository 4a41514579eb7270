package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.user.Callee;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Previews jobs that bring their own code, over one source. */
abstract class UserCodeJobs extends JobFiles {
    @AfterEach
    void resetTimeout() {
        System.clearProperty(Callee.TIMEOUT_PROPERTY);
    }

    static void loseCallsAfterASecond() {
        System.setProperty(Callee.TIMEOUT_PROPERTY, "1");
    }

    Path manifest(String code, String sql) throws IOException {
        return job(with("""
                apiVersion: millrace.dev/v1alpha1
                kind: StreamingJob
                metadata: {name: code}
                spec:
                  sources:
                    - name: t
                      topic: t
                      columns:
                        - {name: s, type: STRING}
                        - {name: n, type: INT}
                        - {name: d, type: "DECIMAL(6,2)"}
                        - {name: ts, type: TIMESTAMP}
                      watermark: {column: ts, delay: 1s}
                  sinks:
                    - name: out
                      topic: out
                      sql: |
                """ + sql.indent(8), code));
    }

    /** @param records with single quotes for double ones, and a ts if they have none */
    Call preview(String code, String sql, String... records) throws IOException {
        StringBuilder lines = new StringBuilder();
        for (String record : records) {
            lines.append(("{" + record + (record.contains("'ts'") ? "" : ",'ts':'2026-01-05T10:00:00Z'") + "}\n")
                    .replace('\'', '"'));
        }
        return Call.millrace("preview", manifest(code, sql), "--input", "t=" + write("t.jsonl", lines.toString()));
    }

    /** With single quotes for double ones. */
    static List<String> rows(Call call) {
        assertThat(call.status()).as(call.err()).isZero();
        return call.rows().stream().map(row -> row.replace('"', '\'')).toList();
    }

    static String failure(Call call) {
        assertThat(call.status()).as(call.err()).isOne();
        return call.err();
    }
}
