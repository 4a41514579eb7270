/** Runs a processor in a unit test, with no engine and no Kafka. */
@NullMarked
package dev.millrace.api.testing;

import org.jspecify.annotations.NullMarked;
