/**
 * What passes between the operator and a job's pods. The two may be of different releases, so readers ignore unknown
 * fields, and fields are only ever added.
 */
@NullMarked
package dev.millrace.crd.protocol;

import org.jspecify.annotations.NullMarked;
