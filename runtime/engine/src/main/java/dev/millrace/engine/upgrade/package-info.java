/** Decides whether an edited job can go on from its state, and carries that state over. It knows no Kafka and no storage. */
@NullMarked
package dev.millrace.engine.upgrade;

import org.jspecify.annotations.NullMarked;
