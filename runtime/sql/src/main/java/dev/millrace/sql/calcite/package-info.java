/**
 * Reads a query with Calcite, which parses it, resolves its names, checks its grouping and converts it to relational
 * algebra. No other package uses Calcite.
 *
 * <p>Before validation, each literal, operator and function is swapped for an operator of ours, which takes its type from
 * {@code sql.function}. Calcite knows nothing of these, so it cannot fold, reorder or coerce them by rules other than the
 * dialect's. Whatever has no such operator is refused there, while it still has its name and its place in the text.
 */
@NullMarked
package dev.millrace.sql.calcite;

import org.jspecify.annotations.NullMarked;
