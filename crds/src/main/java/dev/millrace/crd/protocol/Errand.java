package dev.millrace.crd.protocol;

/**
 * Work that needs the job's credentials, done by a short-lived pod of the worker image. Each is safe to repeat, and to
 * cut short. Each works beside running workers, which it holds or retires itself, and also without any.
 */
public enum Errand {
    /**
     * Makes the job ready for workers of this spec: for its first start, for an edit, and to resume. If it refuses the
     * spec, the job is as it was. An edit that needs a new run retires the workers of the old one.
     */
    PREPARE,
    /** Like {@link #PREPARE}, with the spec before an edit. It refuses if going back would repeat output. */
    ROLLBACK,
    /** Drains the job, writes a savepoint and lets the job go on. It needs the workers. */
    SAVEPOINT,
    /**
     * Drains the job, retires its workers, and copies every committed position to the job record, since brokers forget
     * idle groups. It writes a savepoint if the job could be drained, and succeeds either way.
     */
    SEAL,
    /** Seals the job, unless its savepoints are to go too. Then deletes its internal topics, groups, checkpoints and record. */
    CLEANUP
}
