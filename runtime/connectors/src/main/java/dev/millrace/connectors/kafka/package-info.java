/**
 * The home cluster, behind two narrow interfaces: {@link dev.millrace.connectors.kafka.SlotClient} for the data path and
 * {@link dev.millrace.connectors.kafka.Cluster} for administration. Nothing else in the runtime touches Kafka's classes.
 */
@NullMarked
package dev.millrace.connectors.kafka;

import org.jspecify.annotations.NullMarked;
