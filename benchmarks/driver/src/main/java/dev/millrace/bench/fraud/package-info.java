/** Payments for the job in examples/fraud, and the latency of its alerts. */
@NullMarked
package dev.millrace.bench.fraud;

import org.jspecify.annotations.NullMarked;
