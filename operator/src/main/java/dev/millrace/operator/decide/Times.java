package dev.millrace.operator.decide;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Times as the status has them. */
final class Times {
    private Times() {}

    static String text(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
