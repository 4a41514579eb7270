/**
 * Record formats: bytes to rows and back. {@link dev.millrace.connectors.format.JobCodecs} is the entry. A format finds
 * the values in a record; {@code ColumnParser} and {@code ColumnPrinter} convert them, alike for every textual format.
 * Does no I/O.
 */
@NullMarked
package dev.millrace.connectors.format;

import org.jspecify.annotations.NullMarked;
