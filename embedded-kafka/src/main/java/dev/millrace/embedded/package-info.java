/** A real Kafka broker inside this JVM, for the demo and the tests. Knows nothing of Millrace. */
@NullMarked
package dev.millrace.embedded;

import org.jspecify.annotations.NullMarked;
