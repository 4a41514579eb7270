package dev.millrace.engine.plan;

/** How a stage's state is stored. */
public enum StateForm {
    /** A few words for each key: a GROUP BY of combinable calls, whose results are upserts that never expire. */
    GROUPS,
    /** Likewise for each key in each tumbling window of event time. */
    WINDOWS,
    /** Sorted maps of any size, for all else. */
    BUCKETS;

    public static StateForm of(StatefulStage stage) {
        if (stage.operator() instanceof Aggregation aggregation && aggregation.isCombinable() && stage.ttl() == null) {
            if (aggregation.upserts()) {
                return GROUPS;
            }
            if (aggregation.usesEventTime() && aggregation.window() instanceof Window.Fixed fixed && fixed.tumbles()) {
                return WINDOWS;
            }
        }
        return BUCKETS;
    }

    public boolean isFlat() {
        return this != BUCKETS;
    }
}
