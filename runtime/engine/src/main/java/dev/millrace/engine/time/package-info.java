/** Event time: windows, watermarks, idleness and barriers. Small classes that do no I/O and know no operator. */
@NullMarked
package dev.millrace.engine.time;

import org.jspecify.annotations.NullMarked;
