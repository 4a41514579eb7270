/** What a job stores about itself, in the store and in its committed offsets, and the names of what it creates. */
@NullMarked
package dev.millrace.worker.record;

import org.jspecify.annotations.NullMarked;
