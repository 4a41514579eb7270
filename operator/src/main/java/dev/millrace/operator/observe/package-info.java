/** What is true of a job now: its objects from the informers' caches, and its workers' reports. Writes nothing. */
@NullMarked
package dev.millrace.operator.observe;

import org.jspecify.annotations.NullMarked;
