package dev.millrace.connectors.kafka;

import java.util.List;

/**
 * The names under which a slot reads and writes. They are the same after a restart, which is how it takes its predecessor's place.
 * @param member unique in the group
 * @param transactionalIds of its first producer, and of those that take turns with it where commits come back to back
 */
public record SlotIdentity(String topic, String group, String member, List<String> transactionalIds) {}
