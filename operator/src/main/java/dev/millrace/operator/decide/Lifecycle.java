package dev.millrace.operator.decide;

import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.Errand;
import dev.millrace.crd.protocol.ErrandResult;
import dev.millrace.crd.protocol.WorkerReport;
import dev.millrace.crd.status.Ledger;
import dev.millrace.crd.status.Ledger.Accepted;
import dev.millrace.crd.status.Ledger.Attempt;
import dev.millrace.crd.status.Ledger.Cause;
import dev.millrace.crd.status.Ledger.Refused;
import dev.millrace.crd.status.Ledger.Stop;
import dev.millrace.crd.status.Phase;
import dev.millrace.operator.model.ClusterSettings;
import dev.millrace.operator.model.Revision;
import dev.millrace.operator.observe.Observation;
import dev.millrace.operator.observe.WorkerPod;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of a job that is not being deleted: prepare, run, stop, seal, and resume. */
final class Lifecycle {
    private Lifecycle() {}

    static Course step(Observation seen, ClusterSettings cluster) {
        Revisions revisions = Revisions.of(seen, seen.ledger(), cluster);
        Ledger ledger = noteStop(seen, noteSpec(seen, revisions));
        Need need = need(seen, ledger, revisions);
        Tries tries = Tries.advance(seen, ledger, need, isFinal(need, ledger));
        ErrandResult answer = tries.answer();
        ledger = tries.ledger();
        if (need != null && answer != null) {
            ledger = conclude(seen, ledger, need, answer);
            revisions = Revisions.of(seen, ledger, cluster);
        }
        Stop stop = ledger.stop();
        boolean resuming = resumes(seen, ledger, revisions);
        if (stop != null && resuming) {
            // PREPARE takes the positions out of the job record, so they are sealed again should the job stay stopped.
            ledger = ledger.withStop(new Stop(stop.phase(), stop.cause(), stop.generation(), false));
        }
        ledger = makeRoom(seen, ledger);
        Attempt attempt = ledger.attempt();
        boolean runs = ledger.accepted() != null && stop == null && (attempt == null || !attempt.alone());
        boolean prepared =
                need != null && need.errand() == Errand.PREPARE && answer != null && answer.problem() == null;
        return new Course(ledger, revisions, attempt == null ? null : need, prepared ? answer : null, runs, resuming);
    }

    private static Ledger noteSpec(Observation seen, Revisions revisions) {
        Revision wanted = revisions.wanted();
        if (wanted == null) {
            return seen.ledger();
        }
        Ledger ledger = seen.ledger().withRefused(null);
        Accepted accepted = ledger.accepted();
        return accepted != null && accepted.revision().equals(wanted.id())
                ? ledger.withAccepted(accepted.at(seen.generation()))
                : ledger;
    }

    /** Only the workers of the spec in force are heard: those of an earlier one may have completed an earlier pass. */
    private static Ledger noteStop(Observation seen, Ledger ledger) {
        Accepted accepted = ledger.accepted();
        if (accepted == null || ledger.stop() != null) {
            return ledger;
        }
        List<WorkerPod> workers = seen.workersOf(accepted.revision());
        Optional<Cause> pause = workers.stream()
                .flatMap(Lifecycle::problem)
                .filter(Cause::pauses)
                .findFirst();
        if (pause.isPresent()) {
            return ledger.withStop(new Stop(Phase.Paused, pause.get(), accepted.generation(), false));
        }
        if (workers.stream().map(WorkerPod::report).anyMatch(report -> report != null && report.completed())) {
            Cause cause = Cause.of(
                    Reason.PassCompleted,
                    "the input that was available has been processed. Change spec.restartNonce to go on from there; other edits wait for that");
            return ledger.withStop(new Stop(Phase.Completed, cause, accepted.generation(), false));
        }
        return ledger;
    }

    /** From its report, or else from its exit. */
    private static Stream<Cause> problem(WorkerPod worker) {
        WorkerReport report = worker.report();
        return report == null
                ? Stream.ofNullable(worker.trouble())
                : Stream.ofNullable(report.problem()).map(Cause::of);
    }

    private static boolean resumes(Observation seen, Ledger ledger, Revisions revisions) {
        Stop stop = ledger.stop();
        Accepted accepted = ledger.accepted();
        Revision wanted = revisions.wanted();
        if (stop == null || accepted == null || wanted == null) {
            return false;
        }
        if (stop.phase() == Phase.Paused) {
            return seen.generation() > stop.generation();
        }
        return wanted.job().restartNonce() != accepted.restartNonce()
                || !wanted.job().trigger().name().equals(accepted.trigger());
    }

    private static @Nullable Need need(Observation seen, Ledger ledger, Revisions revisions) {
        Revision wanted = revisions.wanted();
        Stop stop = ledger.stop();
        if (stop == null) {
            Accepted accepted = ledger.accepted();
            return wanted == null || (accepted != null && accepted.revision().equals(wanted.id()))
                    ? null
                    : new Need(Errand.PREPARE, wanted);
        }
        if (!seen.workersGone()) {
            return null;
        }
        // An edit goes before the seal, since it may mend whatever makes the seal fail.
        if (wanted != null && resumes(seen, ledger, revisions)) {
            return new Need(Errand.PREPARE, wanted);
        }
        Revision inForce = revisions.inForce();
        return stop.sealed() || inForce == null ? null : new Need(Errand.SEAL, inForce);
    }

    /** The spec in force is never refused: if it fails its check, something around it has changed, and may change back. */
    private static Predicate<Reason> isFinal(@Nullable Need need, Ledger ledger) {
        if (need == null || need.errand() != Errand.PREPARE) {
            return reason -> false;
        }
        Accepted accepted = ledger.accepted();
        boolean edit =
                accepted == null || !accepted.revision().equals(need.revision().id());
        return reason -> (edit && reason.refusesSpec()) || (ledger.stop() != null && reason.pauses());
    }

    private static Ledger conclude(Observation seen, Ledger ledger, Need need, ErrandResult answer) {
        Stop stop = ledger.stop();
        if (stop != null && need.errand() == Errand.SEAL) {
            return ledger.withStop(new Stop(stop.phase(), stop.cause(), stop.generation(), true));
        }
        Revision revision = need.revision();
        Problem problem = answer.problem();
        if (problem == null) {
            return ledger.withAccepted(Revisions.accept(revision, seen.generation()))
                    .withFootprint(revision.id())
                    .withStop(null)
                    .withWorkers(List.of());
        }
        return problem.reason().refusesSpec()
                ? ledger.withRefused(new Refused(revision.id(), Cause.of(problem)))
                : ledger.withStop(new Stop(Phase.Paused, Cause.of(problem), seen.generation(), false));
    }

    /** Workers that all fail give up their quota and their nodes to the edit that may mend them. */
    private static Ledger makeRoom(Observation seen, Ledger ledger) {
        Attempt attempt = ledger.attempt();
        Cause trouble = attempt == null ? null : attempt.trouble();
        if (attempt == null || trouble == null || !(trouble.is(Reason.OverQuota) || trouble.is(Reason.Unschedulable))) {
            return ledger;
        }
        // A worker that only the operator cannot reach may be working.
        boolean useless = !seen.workers().isEmpty()
                && seen.workers().stream()
                        .allMatch(worker -> worker.failing()
                                && worker.trouble() != null
                                && !worker.trouble().is(Reason.WorkerUnreachable));
        return useless ? ledger.withAttempt(attempt.leftAlone()) : ledger;
    }
}
