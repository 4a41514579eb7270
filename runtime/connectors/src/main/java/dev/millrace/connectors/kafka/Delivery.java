package dev.millrace.connectors.kafka;

import dev.millrace.crd.job.Guarantee;
import dev.millrace.crd.job.JobDefinition;
import java.time.Duration;

/**
 * How a slot's output is to reach its readers.
 *
 * @param prompt whether every millisecond counts
 * @param maxBatchDuration the longest that work stays uncommitted
 */
public record Delivery(boolean transactional, boolean prompt, Duration maxBatchDuration) {
    /** For a prompt slot's work that no reader waits for. */
    private static final Duration BETWEEN_TRANSACTIONS = Duration.ofMillis(100);

    /** A commit holds up the rows behind it for a round trip or two. This seldom, it stays out of the 99th percentile. */
    private static final Duration BETWEEN_PLAIN_COMMITS = Duration.ofSeconds(1);

    public static Delivery of(JobDefinition job) {
        boolean transactional = job.guarantee() == Guarantee.EXACTLY_ONCE;
        Duration inRealTime = transactional ? BETWEEN_TRANSACTIONS : BETWEEN_PLAIN_COMMITS;
        return new Delivery(
                transactional,
                job.isRealTime(),
                job.isRealTime() ? inRealTime : job.batch().maxDuration());
    }
}
