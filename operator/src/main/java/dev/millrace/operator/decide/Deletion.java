package dev.millrace.operator.decide;

import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.Errand;
import dev.millrace.crd.status.Ledger;
import dev.millrace.crd.status.Ledger.Attempt;
import dev.millrace.crd.status.Ledger.Cause;
import dev.millrace.operator.model.ClusterSettings;
import dev.millrace.operator.model.JobId;
import dev.millrace.operator.model.Revision;
import dev.millrace.operator.observe.Observation;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A deleted job, a step further: its workers stop, an errand cleans up, and the job may go.
 *
 * @param farewell set once the job may go
 */
record Deletion(Course course, @Nullable Notice farewell) {
    /** Counted from when the operator first sees the deletion, so that one that was away still cleans up. */
    static final Duration DEADLINE = Duration.ofMinutes(4);

    private static final Duration ANSWER_PATIENCE = Duration.ofMinutes(1);

    static Deletion step(Observation seen, ClusterSettings cluster) {
        Ledger ledger = seen.ledger();
        if (ledger.deletingSince() == null) {
            ledger = ledger.withDeletingSince(Times.text(seen.now()));
        }
        Attempt attempt = ledger.attempt();
        if (attempt != null && attempt.errand() != Errand.CLEANUP) {
            if (awaitsAnswer(seen, ledger, attempt)) {
                return new Deletion(
                        new Course(ledger, Revisions.of(seen, ledger, cluster), null, null, false, false), null);
            }
            ledger = Tries.abandon(seen, ledger);
        }
        Revisions revisions = Revisions.of(seen, ledger, cluster);
        // A foreground deletion takes the ConfigMaps first. The spec leads to the same topics and files.
        Revision revision = ledger.footprint() == null
                ? null
                : seen.revision(ledger.footprint()).orElse(revisions.newest());
        Need need = revision != null && seen.workersGone() ? new Need(Errand.CLEANUP, revision) : null;
        Tries tries = Tries.advance(seen, ledger, need, reason -> false);
        Course course = new Course(tries.ledger(), revisions, tries.answer() == null ? need : null, null, false, false);
        if (ledger.footprint() == null || tries.answer() != null) {
            return new Deletion(
                    course,
                    new Notice(false, Reason.Deleting.name(), "nothing of the job is left in Kafka or its store"));
        }
        return new Deletion(
                course,
                hopeless(seen, tries.ledger(), revision)
                        .map(why -> abandoned(seen, why))
                        .orElse(null));
    }

    /** Cut short, a first PREPARE would need a clean-up, which cannot succeed if the job's addresses were always wrong. */
    private static boolean awaitsAnswer(Observation seen, Ledger ledger, Attempt attempt) {
        Instant since = Instant.parse(Objects.requireNonNull(ledger.deletingSince()));
        return ledger.footprint() == null
                && seen.now().isBefore(since.plus(ANSWER_PATIENCE))
                && seen.errand(Tries.podName(seen, ledger, attempt))
                        .filter(pod -> pod.placed() && !pod.ended() && pod.trouble() == null)
                        .isPresent();
    }

    static Instant deadline(String deletingSince) {
        return Instant.parse(deletingSince).plus(DEADLINE);
    }

    private static Optional<String> hopeless(Observation seen, Ledger ledger, @Nullable Revision revision) {
        if (revision == null) {
            return Optional.of("the spec that the job ran with is gone");
        }
        Optional<Cause> trouble = Optional.ofNullable(ledger.attempt()).map(Attempt::trouble);
        if (trouble.filter(cause -> cause.is(Reason.NamespaceTerminating)).isPresent()) {
            return Optional.of("no pod can start in a namespace that is being deleted");
        }
        if (seen.now().isBefore(deadline(Objects.requireNonNull(ledger.deletingSince())))) {
            return Optional.empty();
        }
        return Optional.of("it did not finish in " + DEADLINE.toMinutes() + " minutes"
                + trouble.map(cause -> " (" + cause.reason() + ")").orElse(""));
    }

    private static Notice abandoned(Observation seen, String why) {
        JobId job = seen.job();
        return new Notice(
                true,
                Reason.CleanupAbandoned.name(),
                "the clean-up was given up: " + why + ". Delete the topics and groups whose names hold " + job.uid()
                        + ", and the folder " + job.namespace() + "/" + job.name() + " of the checkpoint location");
    }
}
