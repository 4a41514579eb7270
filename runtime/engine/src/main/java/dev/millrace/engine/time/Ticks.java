package dev.millrace.engine.time;

import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.plan.StatefulStage;
import java.time.Duration;

/** How often a stage must tell those after it the time, for their timers and TTLs to work while no rows come. */
public final class Ticks {
    public static final long NEVER = Long.MAX_VALUE;

    private static final long FOR_TIMERS = 200;
    private static final long SHORTEST_FOR_TTL = 1000;
    private static final long LONGEST_FOR_TTL = 60_000;

    private Ticks() {}

    /** In milliseconds, for the given stage and all that follow it. */
    public static long interval(JobPlan plan, Stage stage) {
        return plan.from(stage).stream().mapToLong(Ticks::neededBy).min().orElse(NEVER);
    }

    /** A row never sees state that has expired, ticks or none. They only free its space. */
    private static long neededBy(StatefulStage stage) {
        if (stage.operator().usesProcessingTime()) {
            return FOR_TIMERS;
        }
        Duration ttl = stage.ttl();
        return ttl == null ? NEVER : Math.max(SHORTEST_FOR_TTL, Math.min(LONGEST_FOR_TTL, ttl.toMillis() / 10));
    }
}
