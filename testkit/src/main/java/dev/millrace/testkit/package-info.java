/** Real Kafka and S3 servers on loopback, for the tests of other modules. Knows nothing of Millrace. */
@NullMarked
package dev.millrace.testkit;

import org.jspecify.annotations.NullMarked;
