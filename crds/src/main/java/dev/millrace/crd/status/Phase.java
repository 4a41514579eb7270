package dev.millrace.crd.status;

/** Where a job is in its life. The names are stored and printed as they stand. */
public enum Phase {
    Pending,
    Running,
    Recovering,
    Upgrading,
    Paused,
    Completed,
    Cancelled
}
