package dev.millrace.operator.decide;

import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.ErrandResult;
import dev.millrace.crd.protocol.SlotLoad;
import dev.millrace.crd.protocol.StageReport;
import dev.millrace.crd.protocol.StageShape;
import dev.millrace.crd.protocol.TaskReport;
import dev.millrace.crd.protocol.WorkerReport;
import dev.millrace.crd.slots.SlotPlan;
import dev.millrace.crd.status.JobStatus;
import dev.millrace.crd.status.Ledger.Accepted;
import dev.millrace.crd.status.Ledger.Cause;
import dev.millrace.crd.status.Scaling;
import dev.millrace.operator.model.Revision;
import dev.millrace.operator.observe.Observation;
import dev.millrace.operator.observe.WorkerPod;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The workers of one revision, and what their reports add up to.
 *
 * @param plan null while no spec is in force
 */
record Fleet(
        List<WorkerPod> workers,
        List<StageShape> shapes,
        @Nullable SlotPlan plan) {

    /** As the last status left it, and without a plan. */
    static Fleet inForce(Observation seen) {
        Accepted accepted = seen.ledger().accepted();
        return unplanned(accepted == null ? List.of() : seen.workersOf(accepted.revision()), knownShapes(seen));
    }

    /** A successor's workers are planned by the old stages, until its errand has named the new ones. */
    static Fleet of(Observation seen, Course course, int maxParallelism) {
        Revision revision = course.target();
        ErrandResult prepared = course.prepared();
        Fleet fleet = unplanned(
                Optional.ofNullable(revision)
                        .map(Revision::id)
                        .or(() ->
                                Optional.ofNullable(course.ledger().accepted()).map(Accepted::revision))
                        .map(seen::workersOf)
                        .orElse(List.of()),
                prepared == null ? knownShapes(seen) : prepared.stages());
        Scaling scaling = course.ledger().scaling();
        return revision == null || fleet.shapes.isEmpty()
                ? fleet
                : new Fleet(
                        fleet.workers,
                        fleet.shapes,
                        SlotPlan.of(
                                revision.job(),
                                fleet.shapes,
                                maxParallelism,
                                scaling == null ? Map.of() : scaling.widths()));
    }

    private static Fleet unplanned(List<WorkerPod> workers, List<StageShape> known) {
        return new Fleet(
                workers,
                known.stream().map(new Fleet(workers, known, null)::grown).toList(),
                null);
    }

    private static List<StageShape> knownShapes(Observation seen) {
        JobStatus status = seen.status();
        return status == null
                ? List.of()
                : status.stages().stream()
                        .map(stage -> new StageShape(stage.name(), stage.source(), stage.partitions()))
                        .toList();
    }

    /** A topic only gains partitions, and workers learn of them at different times. */
    private StageShape grown(StageShape shape) {
        int partitions =
                parts(shape).mapToInt(part -> part.shape().partitions()).reduce(shape.partitions(), Math::max);
        return new StageShape(shape.name(), shape.source(), partitions);
    }

    Stream<WorkerReport> reports() {
        return workers.stream().map(WorkerPod::report).filter(Objects::nonNull);
    }

    /** Whether every task runs. */
    boolean healthy() {
        return complete() && problem().isEmpty();
    }

    /** Whether every partition has a task that reports, and has restored its state. */
    boolean complete() {
        return !shapes.isEmpty() && tasksNotRunning() == 0;
    }

    boolean retired() {
        return reports().anyMatch(WorkerReport::retired);
    }

    boolean draining() {
        return reports().anyMatch(WorkerReport::draining);
    }

    /** A job may still run an image whose reports have none. */
    List<SlotLoad> loads(StageShape stage) {
        return parts(stage)
                .map(StageReport::loads)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .toList();
    }

    int liveSlots(StageShape stage) {
        return parts(stage).mapToInt(StageReport::liveSlots).sum();
    }

    /** One per partition. While a partition changes hands two workers may report it, and the one further on counts. */
    Collection<TaskReport> tasks(StageShape stage) {
        Map<Integer, TaskReport> byPartition = new TreeMap<>();
        parts(stage)
                .flatMap(part -> part.tasks().stream())
                .forEach(task -> byPartition.merge(task.partition(), task, Fleet::further));
        return byPartition.values();
    }

    /** How many partitions have no task that has restored its state. */
    int tasksNotRunning() {
        return shapes.stream()
                .mapToInt(stage -> Math.max(
                        0,
                        stage.partitions()
                                - (int) tasks(stage).stream()
                                        .filter(task -> task.state() != TaskReport.State.RESTORING)
                                        .count()))
                .sum();
    }

    int taskCount() {
        return shapes.stream().mapToInt(StageShape::partitions).sum();
    }

    Optional<Problem> problem() {
        return reports().map(WorkerReport::problem).filter(Objects::nonNull).findFirst();
    }

    Optional<Cause> checkpointFailure() {
        return reports()
                .map(WorkerReport::checkpointFailure)
                .filter(Objects::nonNull)
                .findFirst()
                .map(failure -> Cause.of(Reason.CheckpointFailed, failure));
    }

    Optional<Cause> refreshFailure() {
        return reports()
                .map(WorkerReport::refreshFailure)
                .filter(Objects::nonNull)
                .findFirst()
                .map(failure -> Cause.of(Reason.TableRefreshFailed, failure));
    }

    private Stream<StageReport> parts(StageShape stage) {
        return reports()
                .flatMap(report -> report.stages().stream())
                .filter(part -> stage.name().equals(part.shape().name()));
    }

    private static TaskReport further(TaskReport one, TaskReport other) {
        return Objects.requireNonNullElse(other.offset(), -1L) > Objects.requireNonNullElse(one.offset(), -1L)
                ? other
                : one;
    }
}
