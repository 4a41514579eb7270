package dev.millrace.crd.job;

/** Whether the user wants the job to run. */
public enum DesiredState {
    RUNNING,
    PAUSED,
    /** Final. */
    CANCELLED
}
