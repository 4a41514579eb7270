package dev.millrace.operator.observe;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.millrace.crd.protocol.PodContract;
import dev.millrace.crd.protocol.ProtocolJson;
import dev.millrace.crd.protocol.WorkerReport;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Fetches workers' reports. No thread waits for an answer, so workers that give none delay nobody else. */
final class ReportPoller {
    /** Room for some 20,000 tasks in one pod. */
    static final int MAX_REPORT_BYTES = 4 << 20;

    private static final Duration TIMEOUT = Duration.ofSeconds(4);
    private static final Duration LEAST_INTERVAL = Duration.ofMillis(200);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(TIMEOUT.minusSeconds(1))
            .executor(Executors.newFixedThreadPool(2, task -> {
                Thread thread = new Thread(task, "reports");
                thread.setDaemon(true);
                return thread;
            }))
            .build();
    private final int port;
    private final InstantSource clock;

    ReportPoller(int port, InstantSource clock) {
        this.port = port;
        this.clock = clock;
    }

    /** The line to one run of a worker's container. Reconcile threads start its requests, and the client's end them. */
    final class Line {
        private final HttpRequest request;
        private final Runnable onNews;
        private Contact contact = Contact.NONE;
        private Instant nextRequest = Instant.MIN;

        /** @param onNews called when the worker's state has changed in more than its figures */
        Line(String address, Runnable onNews) {
            String host = address.contains(":") ? "[" + address + "]" : address;
            request = HttpRequest.newBuilder(URI.create("http://" + host + ":" + port + PodContract.STATUS_PATH))
                    .build();
            this.onNews = onNews;
        }

        /** Returns what is known now, and asks again unless it has just done so. */
        synchronized Contact poll() {
            if (!clock.instant().isBefore(nextRequest)) {
                nextRequest = Instant.MAX;
                CompletableFuture<HttpResponse<String>> exchange =
                        http.sendAsync(request, head -> new LimitedBody(MAX_REPORT_BYTES));
                // A request's own timeout ends with the headers, and would not cover a body that never ends.
                exchange.thenApply(ReportPoller::read)
                        .orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                        .handle((answer, failure) -> {
                            exchange.cancel(true);
                            return settle(answer, failure);
                        })
                        .thenAccept(news -> {
                            if (news) {
                                onNews.run();
                            }
                        })
                        .exceptionally(failure -> {
                            LoggerFactory.getLogger(ReportPoller.class)
                                    .warn("A worker's report was not passed on", failure);
                            return null;
                        });
            }
            return contact;
        }

        private synchronized boolean settle(@Nullable Contact answer, @Nullable Throwable failure) {
            List<Object> before = contact.gist();
            contact = answer != null ? answer : contact.failed(describe(failure), clock.instant());
            nextRequest = clock.instant().plus(LEAST_INTERVAL);
            return !contact.gist().equals(before);
        }
    }

    private static Contact read(HttpResponse<String> response) {
        if (response.statusCode() != HttpURLConnection.HTTP_OK) {
            throw new IllegalStateException("it answers with status " + response.statusCode());
        }
        try {
            Contact contact =
                    Contact.answered(Objects.requireNonNull(ProtocolJson.read(response.body(), WorkerReport.class)));
            contact.gist();
            return contact;
        } catch (JsonProcessingException | NullPointerException unreadable) {
            throw new IllegalStateException("its answer is not a worker's report");
        }
    }

    private static String describe(@Nullable Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof IllegalStateException) {
            return String.valueOf(cause.getMessage());
        }
        boolean silent = cause instanceof TimeoutException || cause instanceof HttpTimeoutException;
        return silent ? "no answer in time" : "the connection fails";
    }
}
