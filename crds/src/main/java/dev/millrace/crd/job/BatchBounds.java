package dev.millrace.crd.job;

import java.time.Duration;

/** A batch commits at whichever bound it reaches first. */
public record BatchBounds(Duration maxDuration, long maxBytes) {}
