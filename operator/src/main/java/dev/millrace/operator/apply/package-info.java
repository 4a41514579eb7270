/** Carries out a decision. The only package that writes to the API server, and it never writes a job's spec. */
@NullMarked
package dev.millrace.operator.apply;

import org.jspecify.annotations.NullMarked;
