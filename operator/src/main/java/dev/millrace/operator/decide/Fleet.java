package dev.millrace.operator.decide;

import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.StageReport;
import dev.millrace.crd.protocol.StageShape;
import dev.millrace.crd.protocol.TaskReport;
import dev.millrace.crd.protocol.WorkerReport;
import dev.millrace.crd.slots.SlotPlan;
import dev.millrace.crd.status.JobStatus;
import dev.millrace.crd.status.Ledger.Accepted;
import dev.millrace.crd.status.Ledger.Cause;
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
 * The workers of the spec in force, and what their reports add up to.
 *
 * @param workers none while the job should have none
 * @param plan null while no spec is in force
 */
record Fleet(
        List<WorkerPod> workers,
        List<StageShape> shapes,
        @Nullable SlotPlan plan) {

    static Fleet of(Observation seen, Course course, int maxParallelism) {
        Accepted accepted = course.ledger().accepted();
        List<WorkerPod> workers = accepted != null && course.runs() ? seen.workersOf(accepted.revision()) : List.of();
        Fleet unplanned = new Fleet(workers, List.of(), null);
        List<StageShape> shapes =
                knownShapes(seen, course).stream().map(unplanned::grown).toList();
        Revision revision = course.revisions().inForce();
        return new Fleet(
                workers,
                shapes,
                revision == null || shapes.isEmpty() ? null : SlotPlan.of(revision.job(), shapes, maxParallelism));
    }

    private static List<StageShape> knownShapes(Observation seen, Course course) {
        if (course.prepared() != null) {
            return course.prepared().stages();
        }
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
