/**
 * The aggregate functions, in two forms. {@code Accumulators} sums up inserted rows in a few words, for combiners and the
 * plainest operators. {@code Aggregator} keeps a group in a bucket, and does all else: DISTINCT, order and retraction.
 * Sums of exact numbers are wide enough never to overflow, so adding a row cannot fail, and neither the order of rows
 * nor how they were combined matters. Only a result can be out of range.
 */
@NullMarked
package dev.millrace.engine.aggregate;

import org.jspecify.annotations.NullMarked;
