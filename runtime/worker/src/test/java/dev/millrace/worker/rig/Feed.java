package dev.millrace.worker.rig;

import dev.millrace.worker.StopSignal;
import java.util.concurrent.CompletableFuture;

/** Sends a job events without pause, so that whatever a test does happens inside a transaction, more often than not. */
public final class Feed implements AutoCloseable {
    private final StopSignal stop = new StopSignal();
    private final CompletableFuture<Void> ended;

    public Feed(EventJob job) {
        ended = CompletableFuture.runAsync(
                () -> {
                    do {
                        job.send(20);
                    } while (stop.sleep(30));
                },
                work -> new Thread(work, "feed").start());
    }

    @Override
    public void close() {
        stop.raise();
        ended.join();
    }
}
