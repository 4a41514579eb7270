package dev.millrace.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.worker.rig.EventJob;
import dev.millrace.worker.rig.Eventually;
import dev.millrace.worker.rig.ThreadWorker;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessingTimeIT {

    @Test
    void windowsCloseWithoutFurtherInputAndCountEachRowOnceAcrossARestart(@TempDir Path folder) {
        try (EventJob job = new EventJob(folder)) {
            job.with("/sinks/0/sql", """
                WITH timed AS (SELECT PROCTIME() AS pt FROM events)
                SELECT COUNT(*) AS id FROM TABLE(TUMBLE(TABLE timed, DESCRIPTOR(pt), INTERVAL '1' SECOND))
                GROUP BY window_start, window_end""");
            for (int run = 0; run < 2; run++) {
                try (var worker = new ThreadWorker(job)) {
                    job.send(300);

                    Eventually.holds(() -> assertThat(job.copies().stream()
                                    .mapToLong(Long::longValue)
                                    .sum())
                            .isEqualTo(job.sent()));
                }
            }
        }
    }
}
