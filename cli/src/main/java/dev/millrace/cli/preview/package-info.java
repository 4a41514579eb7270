/** Runs a sink of a job on files, with the real operators and without Kafka. */
@NullMarked
package dev.millrace.cli.preview;

import org.jspecify.annotations.NullMarked;
