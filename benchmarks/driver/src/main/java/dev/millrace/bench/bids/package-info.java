/** Throughput and latency over a stream of bids, checked against a reference computation. It builds on {@code driver}. */
@NullMarked
package dev.millrace.bench.bids;

import org.jspecify.annotations.NullMarked;
