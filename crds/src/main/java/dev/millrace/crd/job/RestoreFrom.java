package dev.millrace.crd.job;

import java.net.URI;

/** What a job's first start goes on from. */
public sealed interface RestoreFrom {
    /** What a deleted job of the same name retained, if anything. */
    record Retained() implements RestoreFrom {}

    /** No state, and the sources' starting offsets. */
    record Nothing() implements RestoreFrom {}

    /** @param location the savepoint's folder */
    record Savepoint(URI location, CheckpointSettings.S3 s3) implements RestoreFrom {}
}
