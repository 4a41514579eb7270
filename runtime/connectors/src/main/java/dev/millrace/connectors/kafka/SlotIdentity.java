package dev.millrace.connectors.kafka;

/**
 * The names under which a slot reads and writes. They are the same after a restart, which is how it takes its predecessor's place.
 *
 * @param member unique in the group
 */
public record SlotIdentity(String topic, String group, String member, String transactionalId) {}
