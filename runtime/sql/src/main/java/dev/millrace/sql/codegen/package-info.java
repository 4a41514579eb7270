/**
 * Writes a stage's flows as one Java class, and compiles it with Janino.
 *
 * <p>Each call is a small method of its own, for the JIT compiler to inline. That makes laziness an early return, and keeps
 * every method far below the JVM's limits on size, however large the query.
 */
@NullMarked
package dev.millrace.sql.codegen;

import org.jspecify.annotations.NullMarked;
