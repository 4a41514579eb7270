/**
 * A worker process: its start, its threads and its end, under {@code millrace run} or in a pod. All threads of the runtime
 * are started here or in {@code worker.pod}.
 */
@NullMarked
package dev.millrace.worker;

import org.jspecify.annotations.NullMarked;
