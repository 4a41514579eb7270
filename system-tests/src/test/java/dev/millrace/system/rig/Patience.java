package dev.millrace.system.rig;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** The one way the tests wait. */
public final class Patience {
    /** Far more than any step takes, since a machine may be busy and a passing test never waits it out. */
    static final Duration LIMIT = Duration.ofMinutes(5);

    /** Most looks start a kubectl, which competes with the pods for the CPU. */
    private static final Duration PAUSE = Duration.ofSeconds(2);

    private Patience() {}

    public static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(PAUSE)
                .atMost(LIMIT)
                .untilAsserted(assertion);
    }
}
