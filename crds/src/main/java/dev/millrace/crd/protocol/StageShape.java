package dev.millrace.crd.protocol;

/**
 * What the slot arithmetic needs to know of a stage.
 *
 * @param name the source's name for a source stage
 * @param source false for a stage that reads a shuffle
 */
public record StageShape(String name, boolean source, int partitions) {}
