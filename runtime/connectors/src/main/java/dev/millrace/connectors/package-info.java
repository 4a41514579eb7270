/** What connects the engine to the outside: Kafka, S3 and record formats, each in a package of its own. */
@NullMarked
package dev.millrace.connectors;

import org.jspecify.annotations.NullMarked;
