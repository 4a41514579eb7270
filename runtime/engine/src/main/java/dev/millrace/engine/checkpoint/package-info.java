/**
 * Checkpoints: snapshots of a task's state, uploaded incrementally and verified on the way back. Reaches storage through
 * {@code engine.storage} alone, and does not know what the files hold.
 */
@NullMarked
package dev.millrace.engine.checkpoint;

import org.jspecify.annotations.NullMarked;
