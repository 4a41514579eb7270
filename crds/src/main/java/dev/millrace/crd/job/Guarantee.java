package dev.millrace.crd.job;

/** How often a reader of the sinks may see the result of one input record. */
public enum Guarantee {
    EXACTLY_ONCE,
    /** Without transactions, so whatever was done since the last commit is done again after a failure. */
    AT_LEAST_ONCE
}
