package dev.millrace.crd.job;

/** How a record's key or value is encoded. */
public enum Format {
    JSON,
    TEXT
}
