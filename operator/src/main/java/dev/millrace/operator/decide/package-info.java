/** From an observation to a status and a list of actions. Pure functions: no client, no clock and no memory. */
@NullMarked
package dev.millrace.operator.decide;

import org.jspecify.annotations.NullMarked;
