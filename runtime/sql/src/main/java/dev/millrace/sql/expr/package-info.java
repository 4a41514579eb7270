/** Typed expressions, as functions build them and the code generator reads them. Knows nothing of Calcite. */
@NullMarked
package dev.millrace.sql.expr;

import org.jspecify.annotations.NullMarked;
