/** Tasks: one partition of one stage each. They turn input records into output records, and know nothing of Kafka. */
@NullMarked
package dev.millrace.engine.task;

import org.jspecify.annotations.NullMarked;
