package dev.millrace.crd.protocol;

import java.util.List;

/**
 * One worker's part of a stage.
 *
 * @param shape with the partitions that the stage's topic has now
 * @param liveSlots this worker's slots that are members of the stage's group
 * @param loads one for each of those slots
 */
public record StageReport(StageShape shape, int liveSlots, List<TaskReport> tasks, List<SlotLoad> loads) {}
