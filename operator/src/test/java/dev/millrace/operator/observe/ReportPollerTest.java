package dev.millrace.operator.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.millrace.crd.protocol.PodContract;
import dev.millrace.crd.protocol.ProtocolJson;
import dev.millrace.crd.protocol.WorkerReport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportPollerTest {
    private static final WorkerReport REPORT = WorkerReport.RETIRED;

    private final AtomicInteger news = new AtomicInteger();
    private HttpServer worker;
    private ReportPoller.Line line;

    @BeforeEach
    void startAWorker() throws IOException {
        worker = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        worker.start();
        ReportPoller poller = new ReportPoller(worker.getAddress().getPort(), InstantSource.system());
        line = poller.new Line(worker.getAddress().getAddress().getHostAddress(), news::incrementAndGet);
    }

    @AfterEach
    void stopIt() {
        worker.stop(0);
    }

    @Test
    void returnsAtOnceAndAnnouncesTheReportWhenItComes() {
        answer(200, ProtocolJson.write(REPORT));

        assertThat(line.poll()).isEqualTo(Contact.NONE);

        await().until(() -> news.get() == 1);
        assertThat(line.poll().report()).isEqualTo(REPORT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            503 | {}                 | status 503
            200 | <html>             | not a worker's report
            200 | null               | not a worker's report
            200 | {"stages": [{}]}   | not a worker's report
            """)
    void anAnswerThatIsNoReportIsAFailure(int status, String body, String failure) {
        answer(status, body);

        await().untilAsserted(() -> assertThat(line.poll().failure()).contains(failure));
    }

    @Test
    void anOverlongAnswerIsCutOff() {
        answer(200, " ".repeat(2 * ReportPoller.MAX_REPORT_BYTES));

        await().untilAsserted(() -> assertThat(line.poll().failure()).contains("longer than"));
    }

    @Test
    void anAnswerThatNeverEndsTimesOut() {
        worker.createContext(PodContract.STATUS_PATH, exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
        });

        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(line.poll().failure()).isEqualTo("no answer in time"));
    }

    private void answer(int status, String body) {
        worker.createContext(PodContract.STATUS_PATH, exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
            }
        });
    }
}
