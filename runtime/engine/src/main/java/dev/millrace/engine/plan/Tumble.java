package dev.millrace.engine.plan;

import java.time.ZoneId;

/**
 * Fixed windows that follow one another.
 *
 * @param timeField the input field with the event time
 * @param zone windows of whole days begin at midnight there; shorter ones are aligned to the epoch
 */
public record Tumble(int timeField, long sizeMillis, long offsetMillis, ZoneId zone) {}
