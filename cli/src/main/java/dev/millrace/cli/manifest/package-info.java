/** Reads manifest files, and checks their jobs offline. Every fault is given with its file and line. */
@NullMarked
package dev.millrace.cli.manifest;

import org.jspecify.annotations.NullMarked;
