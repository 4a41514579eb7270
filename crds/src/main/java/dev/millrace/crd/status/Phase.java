package dev.millrace.crd.status;

/** Where a job is in its life. The names are stored and printed as they stand. */
public enum Phase {
    Pending,
    Running,
    Recovering,
    Upgrading,
    Paused,
    Completed,
    Cancelled;

    /** Whether the job has reached Running since it was created or resumed, and is not on its way to a stop. */
    public boolean isUnderWay() {
        return this == Running || this == Recovering || this == Upgrading;
    }
}
