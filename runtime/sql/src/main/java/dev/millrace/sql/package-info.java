/**
 * Plans a job: reads each sink's query, cuts the queries into stages, and generates each stage's code. Does no I/O.
 * {@link dev.millrace.sql.Planner} is the only entry point.
 */
@NullMarked
package dev.millrace.sql;

import org.jspecify.annotations.NullMarked;
