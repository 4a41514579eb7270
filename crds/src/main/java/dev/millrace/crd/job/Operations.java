package dev.millrace.crd.job;

import org.jspecify.annotations.Nullable;

/** The settings that steer a job's life, and have no bearing on what it computes. */
public record Operations(
        DesiredState state,
        @Nullable Autoscale autoscale,
        SavepointPolicy savepoint,
        UpgradePolicy upgrade,
        @Nullable Reset reset,
        RestoreFrom restoreFrom,
        DeletionPolicy deletionPolicy) {}
