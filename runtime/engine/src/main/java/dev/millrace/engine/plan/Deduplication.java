package dev.millrace.engine.plan;

import java.lang.annotation.Retention;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the first row of each key. A result is that row, followed by its number, which is 1.
 *
 * @param byTime whether the first is the earliest by event time, once the watermark has passed it, and not the first to
 *     arrive
 * @param withinMillis how far apart in event time two rows can be and still be the same; null for any distance
 */
public record Deduplication(
        Keyed input, boolean byTime, @Nullable Long withinMillis) implements OperatorPlan {

    @Override
    public String kind() {
        return "deduplicate";
    }

    @Override
    public List<Keyed> inputs() {
        return List.of(input);
    }

    @Override
    public boolean updating() {
        return false;
    }

    @Override
    public Retention retention() {
        if (withinMillis != null) {
            return Retention.UNTIL_CLOSED;
        }
        return input.keyCount() == 0 ? Retention.BOUNDED : Retention.GROWING;
    }

    @Override
    public String settings() {
        return (byTime ? "earliest" : "first") + (withinMillis == null ? "" : " within " + withinMillis + " ms");
    }
}
