/** Lookup tables: files that a process holds in memory, and reads again when asked. */
@NullMarked
package dev.millrace.connectors.table;

import org.jspecify.annotations.NullMarked;
