/** Nexmark and the run with large state: any SQL over a backlog, with a digest of its result by which the harness compares engines. It builds on {@code driver}. */
@NullMarked
package dev.millrace.bench.backlog;

import org.jspecify.annotations.NullMarked;
