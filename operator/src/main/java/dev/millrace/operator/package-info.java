/** The operator's process: its settings, its probes, and the loop that observes, decides and applies. */
@NullMarked
package dev.millrace.operator;

import org.jspecify.annotations.NullMarked;
