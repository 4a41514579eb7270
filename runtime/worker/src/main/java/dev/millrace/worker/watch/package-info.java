/**
 * What no single slot can see: the job's topics and groups, the backlog of its shuffles, and the end of a pass. Every worker
 * watches for itself, through the brokers, so that none has to lead. This package starts no thread.
 */
@NullMarked
package dev.millrace.worker.watch;

import org.jspecify.annotations.NullMarked;
