package dev.millrace.crd.slots;

import com.fasterxml.jackson.annotation.JsonValue;

/** What keeps a stage from having more slots. Of several equal limits, the first here is named. */
public enum SlotLimit {
    PARTITIONS("partitions"),
    MAX_PARTITIONS("maxPartitions"),
    DESIRED("desired"),
    AUTOSCALE("autoscale"),
    MAX_PARALLELISM("maxParallelism"),
    MAX_PODS("maxPods");

    private final String label;

    SlotLimit(String label) {
        this.label = label;
    }

    /** The value of {@code limitedBy} in the status and in {@code explain}. */
    @JsonValue
    public String label() {
        return label;
    }
}
