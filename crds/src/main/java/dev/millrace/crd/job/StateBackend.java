package dev.millrace.crd.job;

/** Whether state may outgrow the cache. Both backends write the same checkpoints. */
public enum StateBackend {
    ROCKS_DB,
    MEMORY
}
