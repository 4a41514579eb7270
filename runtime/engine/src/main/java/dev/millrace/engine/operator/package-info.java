/** Stateful operators, and the part of each that runs before its shuffle. They reach disk only through the state package. */
@NullMarked
package dev.millrace.engine.operator;

import org.jspecify.annotations.NullMarked;
