package dev.millrace.crd.job;

/** What stays of a deleted job. Its internal topics and groups never do. */
public enum DeletionPolicy {
    /** Its savepoints, with a last one from which a job of the same name carries on. */
    RETAIN,
    DELETE
}
