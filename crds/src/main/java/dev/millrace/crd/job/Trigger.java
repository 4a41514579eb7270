package dev.millrace.crd.job;

/** When a job processes its input. */
public enum Trigger {
    CONTINUOUS,
    AVAILABLE_NOW,
    /** Every row moves on as it arrives. */
    REAL_TIME
}
