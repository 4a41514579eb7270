/**
 * What generated code calls for each row. An instance serves one call in one task, and the slice that it returns is valid
 * until it is called again. Depends on {@code engine.data} alone.
 */
@NullMarked
package dev.millrace.sql.runtime;

import org.jspecify.annotations.NullMarked;
