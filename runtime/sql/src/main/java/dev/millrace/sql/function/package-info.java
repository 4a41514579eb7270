/**
 * The functions and operators, with Flink's rules for their types. Each is one entry in its family's list, which checks
 * its operands and builds its expression. Knows nothing of Calcite.
 */
@NullMarked
package dev.millrace.sql.function;

import org.jspecify.annotations.NullMarked;
