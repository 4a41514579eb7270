/** The bytes of values and keys, which shuffle frames and stored state share. All of it is a stored format. No I/O. */
@NullMarked
package dev.millrace.engine.binary;

import org.jspecify.annotations.NullMarked;
