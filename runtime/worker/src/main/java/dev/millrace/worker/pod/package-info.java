/** The worker image's program, which keeps to {@code crd.protocol.PodContract}. */
@NullMarked
package dev.millrace.worker.pod;

import org.jspecify.annotations.NullMarked;
