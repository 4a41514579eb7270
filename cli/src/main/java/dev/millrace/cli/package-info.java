/** The commands: their flags, their output and their exit status. Results go to stdout, and all else to stderr. */
@NullMarked
package dev.millrace.cli;

import org.jspecify.annotations.NullMarked;
