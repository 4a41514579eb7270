package dev.millrace.crd.job;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A named result that later steps and sinks read.
 *
 * @param ttl replaces {@link JobDefinition#stateTtl()} for this step's state
 */
public record Step(String name, Step.Body body, @Nullable Duration ttl) {
    /** What the step computes. An {@code input} names a source or an earlier step. */
    public sealed interface Body {}

    /** The rows of a query. */
    public record Sql(String sql) implements Body {}

    /**
     * The first row of each key.
     *
     * @param within for how much event time a key is remembered; null for ever
     */
    public record Deduplicate(
            String input, List<String> keys, @Nullable Duration within) implements Body {}

    /**
     * What a user's keyed processor emits.
     *
     * @param columns of its output
     * @param deterministic whether the same input always gives the same output and state
     */
    @SuppressWarnings("JavaLangClash") // Named after its field in the spec, and always written Step.Process.
    public record Process(
            String input,
            List<String> keys,
            String className,
            Map<String, String> config,
            List<Source.Column> columns,
            boolean deterministic)
            implements Body {}
}
