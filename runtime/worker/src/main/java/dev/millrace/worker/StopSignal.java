package dev.millrace.worker;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A request to stop, which wakes whoever is waiting for time to pass. Safe for several threads. */
public final class StopSignal {
    private final CountDownLatch raised = new CountDownLatch(1);

    public void raise() {
        raised.countDown();
    }

    public boolean isRaised() {
        return raised.getCount() == 0;
    }

    /** Waits for the time to pass, and returns false if the signal came first. An interrupt raises it. */
    public boolean sleep(long millis) {
        try {
            return !raised.await(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            raise();
            return false;
        }
    }
}
