package dev.millrace.engine.plan;

/**
 * What gives an operator's rows their times.
 *
 * @param field the one that holds the event time; 0 in the other domains
 */
public record Time(Domain domain, int field) {
    public static final Time NONE = new Time(Domain.NONE, 0);
    public static final Time PROCESSING = new Time(Domain.PROCESSING, 0);

    /** The kinds of time. */
    public enum Domain {
        NONE,
        /** A row carries its time, and watermarks move time on. */
        EVENT,
        /** A row's time is that of its arrival, by the clocks of the tasks that send it. */
        PROCESSING
    }

    public static Time event(int field) {
        return new Time(Domain.EVENT, field);
    }

    public boolean isEvent() {
        return domain == Domain.EVENT;
    }

    public boolean isProcessing() {
        return domain == Domain.PROCESSING;
    }

    String shape() {
        return switch (domain) {
            case NONE -> "";
            case EVENT -> " event time " + field;
            case PROCESSING -> " processing time";
        };
    }
}
