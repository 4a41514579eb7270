/** What becomes of rows that are bad or late: the interface that hears of them, and the arithmetic of the error budget. */
@NullMarked
package dev.millrace.engine.reject;

import org.jspecify.annotations.NullMarked;
