/** Runs a whole plan in one thread, with the real tasks and frames and no Kafka. Touches only a temporary folder. */
@NullMarked
package dev.millrace.engine.preview;

import org.jspecify.annotations.NullMarked;
