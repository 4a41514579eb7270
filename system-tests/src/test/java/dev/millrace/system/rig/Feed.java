package dev.millrace.system.rig;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** Steady input: repeats a sending, from a thread of its own, until closed. */
public final class Feed implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledFuture<?> sending;

    public Feed(Duration period, Runnable send) {
        sending = timer.scheduleWithFixedDelay(send, 0, period.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Returns once the last sending has ended, and throws if one has failed. */
    @Override
    public void close() {
        if (sending.isDone()) {
            timer.shutdown();
            Broker.result(sending);
        }
        sending.cancel(false);
        Broker.result(timer.submit(timer::shutdown));
    }
}
