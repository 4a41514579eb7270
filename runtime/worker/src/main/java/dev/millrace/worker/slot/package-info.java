/**
 * Slots, and the commit and restore protocol that makes their output exactly-once. This package starts no thread and
 * reaches Kafka, the store, the clock and background work only through what it is handed.
 */
@NullMarked
package dev.millrace.worker.slot;

import org.jspecify.annotations.NullMarked;
