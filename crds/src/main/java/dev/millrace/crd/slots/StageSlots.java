package dev.millrace.crd.slots;

/** The slots planned for one stage. */
public record StageSlots(String name, int partitions, int slots, SlotLimit limitedBy) {}
