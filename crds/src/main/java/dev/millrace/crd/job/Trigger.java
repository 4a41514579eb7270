package dev.millrace.crd.job;

/** When a job processes its input. */
public enum Trigger {
    CONTINUOUS,
    AVAILABLE_NOW
}
