package dev.millrace.worker.rig;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waits for what has to happen, far longer than it takes on a busy machine. */
public final class Eventually {
    public static final Duration PATIENCE = Duration.ofSeconds(120);

    private Eventually() {}

    public static void holds(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(200))
                .atMost(PATIENCE)
                .untilAsserted(assertion);
    }
}
