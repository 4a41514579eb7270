/** Errands: all that needs the job's credentials and is not done by a slot. Each blocks, and is safe to repeat. */
@NullMarked
package dev.millrace.worker.errand;

import org.jspecify.annotations.NullMarked;
