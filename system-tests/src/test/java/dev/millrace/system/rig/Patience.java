package dev.millrace.system.rig;

import java.time.Duration;
import java.time.Instant;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** The one way the tests wait. */
public final class Patience {
    /** Far more than any step takes, since a machine may be busy and a passing test never waits it out. */
    static final Duration LIMIT = Duration.ofMinutes(5);

    /** Most looks start a kubectl, which competes with the pods for the CPU. */
    private static final Duration PAUSE = Duration.ofSeconds(2);

    private static final Duration GLANCE = Duration.ofMillis(100);

    private Patience() {}

    public static void eventually(ThrowingRunnable assertion) {
        await(LIMIT, PAUSE, assertion);
    }

    /** For a deadline that the product promises, or a wait that it makes on purpose. */
    public static void within(Duration limit, ThrowingRunnable assertion) {
        await(limit, PAUSE, assertion);
    }

    /** For a moment that soon passes. */
    public static void asSoonAs(ThrowingRunnable assertion) {
        await(LIMIT, GLANCE, assertion);
    }

    /** Waits until something has been so for a second. */
    public static void untilSteady(ThrowingRunnable assertion) {
        waiting(LIMIT, GLANCE).during(Duration.ofSeconds(1)).untilAsserted(assertion);
    }

    /** Asserts that something stays so. */
    public static void throughout(Duration time, ThrowingRunnable assertion) {
        Instant end = Instant.now().plus(time);
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollInterval(PAUSE)
                .failFast(assertion)
                .atMost(time.plus(LIMIT))
                .until(() -> Instant.now().isAfter(end));
    }

    private static void await(Duration limit, Duration pause, ThrowingRunnable assertion) {
        waiting(limit, pause).untilAsserted(assertion);
    }

    private static ConditionFactory waiting(Duration limit, Duration pause) {
        return Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(pause)
                .atMost(limit);
    }
}
