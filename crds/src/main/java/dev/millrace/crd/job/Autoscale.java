package dev.millrace.crd.job;

import java.time.Duration;

/** The bounds on a stage's slots, and the lag in time that they are to keep the job under. */
public record Autoscale(int min, int max, Duration targetLag) {}
