package dev.millrace.engine.plan;

import java.lang.annotation.Retention;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the rows of two inputs that have equal keys. A result is the left row's fields and then the right row's. A key
 * with a NULL equals no other.
 *
 * @param bounds null for a regular join, which keeps its rows for ever
 * @param condition what a pair must meet besides, if anything: it passes a result to its one output if that does
 */
public record Join(
        Keyed left,
        Keyed right,
        Type type,
        @Nullable Bounds bounds,
        @Nullable Pipeline condition) implements OperatorPlan {

    /** What is emitted. */
    public enum Type {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        /** No pairs, but once, beside NULLs, each left row that has a partner. */
        SEMI,
        /** Likewise each that has none. */
        ANTI;

        /**
         * Whether that input's rows are emitted, beside NULLs, if they have no partner.
         *
         * @param side 0 for the left input, and 1 for the right
         */
        public boolean preserves(int side) {
            return this == FULL || (side == 0 ? this == LEFT || this == ANTI : this == RIGHT);
        }

        public boolean emitsPairs() {
            return this != SEMI && this != ANTI;
        }
    }

    /**
     * The least and the most, in milliseconds, by which a right row's time may be after its partner's.
     *
     * @param windowed whether the times are the last milliseconds of windows, which take no row once they have closed
     */
    public record Bounds(long lower, long upper, boolean windowed) {
        public static final Bounds SAME_WINDOW = new Bounds(0, 0, true);
    }

    @Override
    public String kind() {
        return "join";
    }

    @Override
    public List<Keyed> inputs() {
        return List.of(left, right);
    }

    @Override
    public boolean updating() {
        return bounds == null && (type.preserves(0) || type.preserves(1) || left.updating() || right.updating());
    }

    @Override
    public Retention retention() {
        return bounds == null ? Retention.GROWING : Retention.UNTIL_CLOSED;
    }

    @Override
    public boolean takesRowsAtTheWatermark() {
        return bounds != null && !bounds.windowed();
    }

    @Override
    public long watermarkDelay() {
        return bounds == null || bounds.windowed() || usesProcessingTime()
                ? 0
                : Math.max(0, Math.max(bounds.upper(), -bounds.lower())) + 1;
    }

    @Override
    public String settings() {
        if (bounds == null) {
            return type.name();
        }
        return type + (bounds.windowed() ? " in windows" : " from " + bounds.lower() + " to " + bounds.upper() + " ms");
    }
}
