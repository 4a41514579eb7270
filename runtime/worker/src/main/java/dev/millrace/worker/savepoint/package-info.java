/** Savepoints: copies of a drained job's positions and state, which need nothing else and outlive the job. */
@NullMarked
package dev.millrace.worker.savepoint;

import org.jspecify.annotations.NullMarked;
