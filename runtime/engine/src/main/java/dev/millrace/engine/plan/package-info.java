/** What the planner hands to the engine: stages, their operators and their outputs. Data, with no behaviour of its own. */
@NullMarked
package dev.millrace.engine.plan;

import org.jspecify.annotations.NullMarked;
