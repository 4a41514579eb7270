package dev.millrace.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.crd.job.Problem;
import dev.millrace.crd.protocol.Errand;
import dev.millrace.crd.protocol.ErrandResult;
import dev.millrace.crd.protocol.Orders;
import dev.millrace.crd.protocol.ProtocolJson;
import dev.millrace.crd.protocol.StageReport;
import dev.millrace.crd.protocol.StageShape;
import dev.millrace.crd.protocol.TaskReport;
import dev.millrace.crd.protocol.WorkerReport;
import dev.millrace.crd.status.Condition;
import dev.millrace.crd.status.JobStatus;
import dev.millrace.crd.status.Ledger.Cause;
import dev.millrace.crd.status.Phase;
import dev.millrace.operator.Specs;
import dev.millrace.operator.model.ClusterSettings;
import dev.millrace.operator.model.WorkerSet;
import dev.millrace.operator.observe.ErrandPod;
import dev.millrace.operator.observe.Observation;
import dev.millrace.operator.observe.SeenPod;
import dev.millrace.operator.observe.SeenSet;
import dev.millrace.operator.observe.WorkerPod;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * One job in an imitation cluster, which carries out the real decisions. Its StatefulSet starts pods at once, its workers
 * follow their orders, and its errands answer as the test says.
 */
final class World {
    static final ErrandResult DONE = new ErrandResult(null, List.of(), List.of(), false);

    final List<StageShape> shapes =
            new ArrayList<>(List.of(new StageShape("orders", true, 2), new StageShape("totals", false, 2)));
    final Map<String, ConfigMap> maps = new TreeMap<>();
    final Map<Integer, WorkerPod> workers = new TreeMap<>();
    final Map<String, ErrandPod> errands = new TreeMap<>();
    final List<Errand> errandsRun = new ArrayList<>();
    final List<Action> actions = new ArrayList<>();
    final List<Notice> notices = new ArrayList<>();

    /** By ordinal, what keeps a worker from running. */
    final Map<Integer, Cause> broken = new HashMap<>();

    ClusterSettings cluster = new ClusterSettings(Specs.DEFAULTS, Specs.IMAGE, 64);
    Instant now = Instant.parse("2026-01-05T10:00:00Z");
    JobStatus status;
    WorkerSet set;
    boolean released;

    /** What errands find, keeps their pods from starting, and has the API server refuse them. */
    Problem errandFinds;

    /** Whether an errand that finds a problem has tried to write the record by then. */
    boolean errandWrites;

    /** Whether errands are still at work. */
    boolean errandBusy;

    Cause errandStuck;
    Cause errandRejected;

    /** What workers report. */
    Problem workersFind;

    String checkpointFailure;
    String refreshFailure;
    boolean completed;

    /** Whether deleted workers stay until they are forced, as on a dead node. */
    boolean lingering;

    /** Which actions get through, of those that are decided. */
    Predicate<Action> delivered = action -> true;

    private final Map<String, Errand> errandKinds = new HashMap<>();
    private final Map<String, Cause> rejections = new HashMap<>();
    private JsonNode spec;
    private long generation = 1;
    private boolean deleting;
    private int pods;

    World(String patch) {
        spec = Specs.spec(patch);
    }

    static World running(String patch) {
        World world = new World(patch).settle();
        assertThat(world.status.phase()).isEqualTo(Phase.Running);
        return world.forget();
    }

    World forget() {
        actions.clear();
        errandsRun.clear();
        notices.clear();
        return this;
    }

    World edit(String patch) {
        spec = Specs.patched(spec, patch);
        generation++;
        return this;
    }

    World delete() {
        deleting = true;
        generation++;
        return this;
    }

    /** Enough rounds for any chain of steps, with no time passing. */
    World settle() {
        for (int i = 0; i < 12; i++) {
            round();
        }
        return this;
    }

    World pass(Duration time) {
        for (long second = 0; second < time.toSeconds(); second++) {
            now = now.plusSeconds(1);
            round();
        }
        return this;
    }

    World round() {
        if (released) {
            return this;
        }
        Decision decision = Decider.decide(observe(), cluster);
        status = decision.status();
        released = decision.release();
        notices.addAll(decision.notices());
        rejections.clear();
        runErrands();
        decision.actions().stream().filter(delivered).forEach(this::perform);
        runWorkers();
        return this;
    }

    List<String> workerUids() {
        return workers.values().stream().map(worker -> worker.pod().uid()).toList();
    }

    List<Map<String, Integer>> orders() {
        return workers.values().stream().map(World::slots).toList();
    }

    Condition condition(String type) {
        return status.condition(type).orElseThrow();
    }

    Observation observe() {
        SeenSet seenSet = set == null
                ? null
                : new SeenSet(
                        set.revision().id(),
                        set.replicas(),
                        set.firstOrders(),
                        set.revision().pod().claimName(),
                        true,
                        false,
                        null);
        return new Observation(
                Specs.JOB,
                generation,
                spec,
                deleting,
                status,
                List.copyOf(maps.values()),
                seenSet,
                List.copyOf(workers.values()),
                List.copyOf(errands.values()),
                Map.copyOf(rejections),
                now);
    }

    private void perform(Action action) {
        actions.add(action);
        if (action instanceof Action.StoreRevision store) {
            maps.put(store.map().getMetadata().getName(), store.map());
        } else if (action instanceof Action.DeleteRevision delete) {
            maps.remove(delete.name());
        } else if (action instanceof Action.StartErrand start) {
            start(start);
        } else if (action instanceof Action.CreateWorkers create) {
            assertThat(maps)
                    .containsKey(Specs.JOB.revisionMap(create.set().revision().id()));
            set = create.set();
        } else if (action instanceof Action.UpdateWorkers update) {
            set = update.set();
        } else if (action instanceof Action.DeleteWorkers) {
            set = null;
        } else if (action instanceof Action.GiveOrders give) {
            workers.replaceAll((ordinal, worker) -> worker.pod().equals(give.pod())
                    ? new WorkerPod(worker.pod(), ordinal, give.orders(), worker.restarts(), null, null)
                    : worker);
        } else if (action instanceof Action.DeletePod delete) {
            errands.remove(delete.pod().name());
            List.copyOf(workers.values()).stream()
                    .filter(worker -> worker.pod().equals(delete.pod()))
                    .forEach(worker -> remove(worker, delete.force()));
        }
    }

    private void start(Action.StartErrand start) {
        assertThat(errands.values()).as("one errand at a time").allMatch(ErrandPod::ended);
        assertThat(maps).containsKey(Specs.JOB.revisionMap(start.revision().id()));
        if (start.errand() != Errand.PREPARE) {
            assertThat(workers).as("workers beside %s", start.errand()).isEmpty();
        }
        if (errandRejected != null) {
            rejections.put(start.name(), errandRejected);
            return;
        }
        errandKinds.put(start.name(), start.errand());
        errands.put(
                start.name(),
                new ErrandPod(
                        new SeenPod(
                                start.name(), "pod-" + pods++, start.revision().id(), null, false),
                        false,
                        false,
                        null,
                        null));
    }

    private void runErrands() {
        errands.replaceAll((name, errand) -> {
            if (errand.ended()) {
                return errand;
            }
            if (errandStuck != null || errandBusy) {
                return new ErrandPod(errand.pod(), true, false, null, errandStuck);
            }
            errandsRun.add(errandKinds.get(name));
            ErrandResult success = errandKinds.get(name) == Errand.PREPARE
                    ? new ErrandResult(null, List.copyOf(shapes), List.of(), true)
                    : DONE;
            return new ErrandPod(
                    errand.pod(),
                    true,
                    true,
                    errandFinds == null ? success : ErrandResult.failure(errandFinds, errandWrites),
                    null);
        });
    }

    private void remove(WorkerPod worker, boolean force) {
        SeenPod pod = worker.pod();
        if (force || !lingering) {
            workers.remove(worker.ordinal());
        } else if (!pod.terminating()) {
            SeenPod terminating = new SeenPod(pod.name(), pod.uid(), pod.revision(), now.plusSeconds(30), false);
            workers.put(
                    worker.ordinal(),
                    new WorkerPod(terminating, worker.ordinal(), worker.orders(), worker.restarts(), null, null));
        }
    }

    private void runWorkers() {
        int replicas = set == null ? 0 : set.replicas();
        List.copyOf(workers.values()).stream()
                .filter(worker -> worker.ordinal() >= replicas)
                .forEach(worker -> remove(worker, false));
        workers.replaceAll((ordinal, worker) -> new WorkerPod(
                worker.pod(),
                ordinal,
                worker.orders(),
                worker.restarts(),
                broken.get(ordinal),
                works(worker) ? report(worker) : null));
        for (int ordinal = 0; ordinal < replicas; ordinal++) {
            SeenPod pod = new SeenPod(
                    Specs.JOB.workerSet() + "-" + ordinal,
                    "pod-" + pods++,
                    set.revision().id(),
                    null,
                    false);
            workers.putIfAbsent(ordinal, new WorkerPod(pod, ordinal, set.firstOrders(), 0, null, null));
        }
    }

    private boolean works(WorkerPod worker) {
        return !broken.containsKey(worker.ordinal()) && !worker.pod().terminating();
    }

    /** The first worker with a slot of a stage has all its partitions. */
    private WorkerReport report(WorkerPod worker) {
        List<StageReport> stages = new ArrayList<>();
        for (StageShape shape : shapes) {
            boolean owner = workers.values().stream()
                    .filter(each -> works(each) && slots(each).get(shape.name()) > 0)
                    .findFirst()
                    .equals(Optional.of(worker));
            List<TaskReport> tasks = IntStream.range(0, owner ? shape.partitions() : 0)
                    .mapToObj(partition -> new TaskReport(
                            shape.name(),
                            partition,
                            TaskReport.State.RUNNING,
                            90L,
                            100L,
                            0L,
                            now.toEpochMilli(),
                            null,
                            new TaskReport.Counts(1, 0, 0)))
                    .toList();
            stages.add(new StageReport(shape, slots(worker).get(shape.name()), tasks));
        }
        return new WorkerReport(stages, completed, workersFind, checkpointFailure, refreshFailure);
    }

    private static Map<String, Integer> slots(WorkerPod worker) {
        try {
            return ProtocolJson.read(worker.orders(), Orders.class).slots();
        } catch (JsonProcessingException e) {
            throw new AssertionError(e);
        }
    }
}
