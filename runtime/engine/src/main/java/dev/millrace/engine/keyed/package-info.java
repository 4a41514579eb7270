/**
 * The operators that keep rows, collections or timers for each key: joins, ranks, OVER windows, deduplication, and all
 * aggregates but the plainest. {@code KeyedOperator} runs each one's {@code Logic}, and owns time, steps and snapshots,
 * so that a logic only says what a row and a timer do to a key's buckets.
 */
@NullMarked
package dev.millrace.engine.keyed;

import org.jspecify.annotations.NullMarked;
