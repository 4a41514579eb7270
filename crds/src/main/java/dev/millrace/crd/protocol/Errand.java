package dev.millrace.crd.protocol;

/** Work that needs the job's credentials, done by a short-lived pod of the worker image. Each is safe to repeat. */
public enum Errand {
    /**
     * Plans the job, checks it against the store, the topics and the job record, and creates what is missing. Runs before
     * workers start and for each edit; it is safe beside running workers, and changes nothing if it refuses.
     */
    PREPARE,
    /** With the workers stopped, copies every committed position to the job record, since brokers forget idle groups. */
    SEAL,
    /** With the workers stopped, deletes the internal topics, the groups, the checkpoints and the job record. */
    CLEANUP
}
