package dev.millrace.engine.plan;

import java.time.ZoneId;
import java.time.ZoneOffset;

/** The windows of an aggregation. Each holds the instants from its start up to, and without, its end. */
public sealed interface Window {

    /** Stored, so its wording must not change. */
    String shape();

    /**
     * Windows that end one step after another: TUMBLE if the step is the size, and otherwise HOP or CUMULATE.
     *
     * @param cumulative whether a window begins where the one before it did, until it has grown to the size
     * @param zone the one whose clocks the steps follow
     */
    record Fixed(long sizeMillis, long stepMillis, long offsetMillis, boolean cumulative, ZoneId zone)
            implements Window {

        public static Fixed tumble(long sizeMillis) {
            return new Fixed(sizeMillis, sizeMillis, 0, false, ZoneOffset.UTC);
        }

        public boolean tumbles() {
            return sizeMillis == stepMillis;
        }

        @Override
        public String shape() {
            return (cumulative ? "growing windows of " : "windows of ") + sizeMillis + " ms every " + stepMillis
                    + " from " + offsetMillis + " in " + zone.normalized();
        }
    }

    /** A key's rows share a window while each comes within the gap of the one before. */
    record Session(long gapMillis) implements Window {
        @Override
        public String shape() {
            return "sessions with a gap of " + gapMillis + " ms";
        }
    }
}
