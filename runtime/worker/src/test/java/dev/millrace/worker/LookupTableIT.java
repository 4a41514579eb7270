package dev.millrace.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.FileAccess;
import dev.millrace.crd.protocol.Orders;
import dev.millrace.engine.plan.TableRows;
import dev.millrace.testkit.LocalS3;
import dev.millrace.worker.errand.Prepare;
import dev.millrace.worker.record.JobId;
import dev.millrace.worker.rig.EventJob;
import dev.millrace.worker.rig.Eventually;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job that joins a table in S3, which it reaches with a Secret of the table's own. */
class LookupTableIT {
    @TempDir
    private Path folder;

    @AutoClose
    private LocalS3 s3;

    @AutoClose
    private EventJob job;

    @BeforeEach
    void createJob() {
        s3 = LocalS3.start(folder.resolve("s3"), "reference");
        job = new EventJob(folder)
                .with(
                        "/tables",
                        List.of(Map.of(
                                "name",
                                "labels",
                                "location",
                                "s3://reference/all labels.csv",
                                "refresh",
                                "1s",
                                "s3",
                                Map.of(
                                        "endpoint",
                                        s3.endpoint().toString(),
                                        "region",
                                        "us-east-1",
                                        "secretName",
                                        "reader"),
                                "columns",
                                List.of(
                                        Map.of("name", "k", "type", "STRING"),
                                        Map.of("name", "label", "type", "INT")))));
        job.with(
                "/sinks",
                List.of(Map.of(
                        "name",
                        "copies",
                        "topic",
                        job.name() + "-copies",
                        "sql",
                        "SELECT l.label AS id FROM events e JOIN labels l ON e.k = l.k")));
    }

    @Test
    void aRefreshChangesTheRowsAndOneThatFailsKeepsThem() throws IOException {
        var files = new FileAccess.Mounted(folder.resolve("secrets"), folder);
        try (OpenJob open = OpenJob.open(new JobId(EventJob.NAMESPACE, job.name(), null), job.definition(), files)) {
            assertThatThrownBy(() -> open.prepare(Prepare.Purpose.START, job.newFolder(), () -> {}))
                    .hasMessageContaining("table labels: Secret reader (s3.secretName) does not exist");
            s3.writeSecret(folder.resolve("secrets/reader"));
            assertThatThrownBy(() -> open.prepare(Prepare.Purpose.START, job.newFolder(), () -> {}))
                    .hasMessageContaining("table labels: s3://reference/all labels.csv does not exist");
            upload("k,label\n" + "\n".repeat(33 << 20));
            assertThatThrownBy(() -> open.prepare(Prepare.Purpose.START, job.newFolder(), () -> {}))
                    .hasMessageContaining("larger than 32 MiB");
            upload("k,label\nk0,1\n");
            try (var worker = new Worker(
                    open, open.prepare(Prepare.Purpose.START, job.newFolder(), () -> {}), "0", job.newFolder())) {
                worker.follow(new Orders(Map.of("events", 1)));
                sendEveryKeyAndExpect(1L);

                TableRows first = open.tables().rows("labels");
                upload("k,label\nk0,2\n");
                Eventually.holds(() -> assertThat(open.tables().rows("labels")).isNotSameAs(first));
                sendEveryKeyAndExpect(1L, 2L);

                upload("k,label\nk0,3\nk1,hunter2\n");
                Eventually.holds(() -> assertThat(worker.report().refreshFailure())
                        .contains("table labels", "line 3: column `label`")
                        .doesNotContain("hunter2"));
                s3.stop();
                Eventually.holds(
                        () -> assertThat(worker.report().refreshFailure()).contains("check s3.endpoint"));
                sendEveryKeyAndExpect(1L, 2L, 2L);
                assertThat(worker.report().problem()).isNull();

                upload("k,label\nk0,4\n");
                s3.restart();
                Eventually.holds(
                        () -> assertThat(worker.report().refreshFailure()).isNull());
                sendEveryKeyAndExpect(1L, 2L, 2L, 4L);
            }
        }
    }

    private void upload(String content) throws IOException {
        Files.move(
                Files.writeString(folder.resolve("next"), content),
                s3.folderOf("reference").resolve("all labels.csv"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    private void sendEveryKeyAndExpect(Long... labels) {
        job.send(EventJob.KEYS);
        Eventually.holds(() -> assertThat(job.copies()).containsExactly(labels));
    }
}
