package dev.millrace.crd.protocol;

import java.util.Map;

/**
 * What a worker should run now. A worker follows a change without restarting.
 *
 * @param slots how many slots of each stage, by name, this pod runs
 */
public record Orders(Map<String, Integer> slots) {}
