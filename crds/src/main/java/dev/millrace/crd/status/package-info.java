/**
 * A StreamingJob's {@code status}. Plain data, written by the operator alone. It is stored in the cluster, so fields are
 * only ever added, and times are RFC 3339 text. The descriptions are what {@code kubectl explain} prints.
 */
@NullMarked
package dev.millrace.crd.status;

import org.jspecify.annotations.NullMarked;
