package dev.millrace.crd.job;

import java.time.Duration;

/**
 * @param dropState whether an edit goes ahead without the state that it cannot read
 * @param rollbackAfter how long an edit has to become healthy
 */
public record UpgradePolicy(boolean dropState, Duration rollbackAfter) {}
