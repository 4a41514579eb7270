/**
 * COUNT, SUM, MIN, MAX and AVG over words of state. Sums of exact numbers are wide enough never to overflow, so adding a
 * row cannot fail, and neither the order of rows nor how they were combined matters. Only a result can be out of range.
 */
@NullMarked
package dev.millrace.engine.aggregate;

import org.jspecify.annotations.NullMarked;
