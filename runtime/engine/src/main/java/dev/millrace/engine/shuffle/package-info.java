/** The records of a shuffle topic: frames of rows, and of the marks that carry time. Knows no operator, and does no I/O. */
@NullMarked
package dev.millrace.engine.shuffle;

import org.jspecify.annotations.NullMarked;
