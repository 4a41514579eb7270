package dev.millrace.connectors.kafka;

/** What a group has committed for a partition: the next offset to read, and the task's metadata. */
public record Position(long offset, String metadata) {}
