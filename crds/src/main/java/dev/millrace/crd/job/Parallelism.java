package dev.millrace.crd.job;

import org.jspecify.annotations.Nullable;

/** @param shufflePartitions null for the widest source's partitions at first start */
public record Parallelism(int desired, @Nullable Integer shufflePartitions, int slotsPerPod, int maxPods) {}
