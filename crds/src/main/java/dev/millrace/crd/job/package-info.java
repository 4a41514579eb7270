/** A job as the runtime sees it: validated, typed, and with every default filled in. Plain data, with no I/O. */
@NullMarked
package dev.millrace.crd.job;

import org.jspecify.annotations.NullMarked;
