/** A job's own code: its jars, its functions in JVM languages and in Python, and its processors. */
@NullMarked
package dev.millrace.sql.user;

import org.jspecify.annotations.NullMarked;
