/**
 * What a sink computes, in the planner's own terms: chains of stateless steps between sources and stateful operators.
 * Knows nothing of Calcite or of generated code.
 */
@NullMarked
package dev.millrace.sql.query;

import org.jspecify.annotations.NullMarked;
