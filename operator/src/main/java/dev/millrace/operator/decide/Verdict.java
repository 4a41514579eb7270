package dev.millrace.operator.decide;

import dev.millrace.crd.job.Reason;
import dev.millrace.crd.status.Ledger;
import dev.millrace.crd.status.Ledger.Attempt;
import dev.millrace.crd.status.Ledger.Cause;
import dev.millrace.crd.status.Ledger.Stop;
import dev.millrace.crd.status.Phase;
import dev.millrace.operator.model.Revision;
import dev.millrace.operator.observe.Observation;
import dev.millrace.operator.observe.SeenPod;
import dev.millrace.operator.observe.SeenSet;
import dev.millrace.operator.observe.WorkerPod;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's phase, and why it is in it.
 *
 * @param faults all that is wrong, the most pressing first
 * @param step what the job is doing or waiting for, if it is not simply running
 */
record Verdict(Phase phase, List<Cause> faults, @Nullable Cause step) {

    static Verdict of(Observation seen, Course course, Fleet fleet) {
        Ledger ledger = course.ledger();
        Stop stop = ledger.stop();
        List<Cause> faults = new ArrayList<>();
        if (ledger.deletingSince() != null) {
            errandTrouble(ledger).ifPresent(faults::add);
            String message = "the job is gone by " + Deletion.deadline(ledger.deletingSince()) + " at the latest; "
                    + waitForWorkers(seen).orElse("its topics, groups and checkpoints are being removed");
            return new Verdict(stop == null ? Phase.Pending : stop.phase(), faults, Cause.of(Reason.Deleting, message));
        }
        Optional.ofNullable(course.revisions().refusal())
                .map(refusal -> ledger.accepted() == null ? refusal : ofEdit(refusal))
                .ifPresent(faults::add);
        if (stop != null && !course.resuming()) {
            return stopped(seen, ledger, stop, faults);
        }
        errandTrouble(ledger)
                .map(trouble -> course.runs() ? ofEdit(trouble) : trouble)
                .ifPresent(faults::add);
        Cause preparing = Cause.of(Reason.Preparing, "the spec is being checked against Kafka and the store");
        if (!course.runs()) {
            Cause step = waitForWorkers(seen)
                    .map(wait -> Cause.of(Reason.Stopping, wait))
                    .orElse(course.revisions().refusal() == null ? preparing : null);
            return new Verdict(
                    ledger.accepted() == null || stop != null ? Phase.Pending : notRunning(seen), faults, step);
        }
        faults.addAll(faultsOfWorkers(seen, course, fleet));
        if (fleet.shapes().isEmpty()
                || fleet.tasksNotRunning() > 0
                || fleet.problem().isPresent()) {
            return new Verdict(notRunning(seen), faults, starting(seen, fleet));
        }
        return new Verdict(Phase.Running, faults, course.need() == null ? null : preparing);
    }

    Optional<Cause> fault() {
        return faults.stream().findFirst();
    }

    /** The first fault, or else the step. */
    Optional<Cause> reason() {
        return fault().or(() -> Optional.ofNullable(step));
    }

    /** The first two faults, and a wait that they do not explain. */
    Optional<String> message() {
        boolean explained = !faults.isEmpty()
                && step != null
                && (step.is(Reason.Preparing) || step.is(Reason.Starting) || step.is(Reason.Restoring));
        String lines = Stream.concat(faults.stream().limit(2), Stream.ofNullable(explained ? null : step))
                .map(Cause::message)
                .distinct()
                .collect(Collectors.joining("\n"));
        return lines.isEmpty() ? Optional.empty() : Optional.of(lines);
    }

    private static Verdict stopped(Observation seen, Ledger ledger, Stop stop, List<Cause> faults) {
        Optional<String> wait = waitForWorkers(seen);
        if (stop.phase() == Phase.Paused) {
            faults.add(stop.cause());
        }
        errandTrouble(ledger)
                .map(trouble -> new Cause(
                        trouble.reason(), "the job's positions are not yet saved in its store: " + trouble.message()))
                .ifPresent(faults::add);
        if (stop.phase() == Phase.Paused) {
            return new Verdict(
                    Phase.Paused,
                    faults,
                    Cause.of(Reason.Stopping, wait.orElse("any edit of the spec resumes the job")));
        }
        return new Verdict(
                stop.phase(),
                faults,
                new Cause(
                        stop.cause().reason(),
                        stop.cause().message() + wait.map(text -> "\n" + text).orElse("")));
    }

    private static Optional<Cause> errandTrouble(Ledger ledger) {
        return Optional.ofNullable(ledger.attempt()).map(Attempt::trouble);
    }

    private static Cause ofEdit(Cause cause) {
        return new Cause(
                cause.reason(),
                cause.message() + "\nThe edit has not been applied, and the spec before it stays in force");
    }

    private static List<Cause> faultsOfWorkers(Observation seen, Course course, Fleet fleet) {
        List<Cause> faults = new ArrayList<>();
        fleet.problem().map(Cause::of).ifPresent(faults::add);
        fleet.workers().stream()
                .map(WorkerPod::trouble)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(faults::add);
        Optional.ofNullable(seen.set()).map(SeenSet::trouble).ifPresent(faults::add);
        Optional.ofNullable(seen.rejections().get(seen.job().workerSet())).ifPresent(faults::add);
        Revision inForce = course.revisions().inForce();
        if (inForce == null) {
            faults.add(
                    Cause.of(
                            Reason.InternalError,
                            "the ConfigMap of the spec in force was deleted or changed, so no worker can start. Apply a spec that is accepted"));
        } else {
            Optional.ofNullable(seen.rejections().get(seen.job().revisionMap(inForce.id())))
                    .ifPresent(faults::add);
        }
        fleet.checkpointFailure().ifPresent(faults::add);
        fleet.refreshFailure().ifPresent(faults::add);
        return faults;
    }

    private static Phase notRunning(Observation seen) {
        Phase before = seen.status() == null ? Phase.Pending : seen.status().phase();
        return before == Phase.Running || before == Phase.Recovering ? Phase.Recovering : Phase.Pending;
    }

    private static Cause starting(Observation seen, Fleet fleet) {
        Optional<WorkerPod> leaving = seen.workers().stream()
                .filter(worker -> worker.pod().terminating())
                .findFirst();
        if (leaving.isPresent()) {
            return Cause.of(Reason.Stopping, waitFor(leaving.get().pod()));
        }
        long answering = fleet.reports().count();
        if (fleet.plan() != null && answering < fleet.plan().pods()) {
            return Cause.of(Reason.Starting, answering + " of " + fleet.plan().pods() + " workers have started");
        }
        return Cause.of(
                Reason.Restoring,
                fleet.tasksNotRunning() + " of " + fleet.taskCount() + " tasks wait for a slot or restore their state");
    }

    private static Optional<String> waitForWorkers(Observation seen) {
        return seen.workers().stream()
                .map(WorkerPod::pod)
                .filter(pod -> !pod.forced())
                .findFirst()
                .map(Verdict::waitFor);
    }

    private static String waitFor(SeenPod pod) {
        return "waiting for pod " + pod.name()
                + (pod.forced() ? " to go, which its finalizers may prevent" : " to stop");
    }
}
