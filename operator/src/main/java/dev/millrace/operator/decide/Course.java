package dev.millrace.operator.decide;

import dev.millrace.crd.protocol.ErrandResult;
import dev.millrace.crd.status.Ledger;
import org.jspecify.annotations.Nullable;

/**
 * Where a job stands after this round's step.
 *
 * @param need the errand that {@code ledger} has an attempt at
 * @param prepared the answer that started a revision in this round
 * @param runs whether the job should have workers
 * @param resuming whether a stopped job is on its way to running again
 */
record Course(
        Ledger ledger,
        Revisions revisions,
        @Nullable Need need,
        @Nullable ErrandResult prepared,
        boolean runs,
        boolean resuming) {}
