package dev.millrace.operator.decide;

import dev.millrace.crd.protocol.Orders;
import dev.millrace.crd.protocol.ProtocolJson;
import dev.millrace.crd.slots.SlotPlan;
import dev.millrace.crd.slots.StageSlots;
import dev.millrace.operator.model.Revision;
import dev.millrace.operator.model.WorkerSet;
import dev.millrace.operator.observe.Observation;
import dev.millrace.operator.observe.SeenSet;
import dev.millrace.operator.observe.WorkerPod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Brings the workers in line with the spec in force and its slots. Only a new revision restarts a pod. */
final class WorkerActions {
    private WorkerActions() {}

    static List<Action> of(Observation seen, Course course, Fleet fleet) {
        if (!course.runs()) {
            return stop(seen);
        }
        Revision revision = course.revisions().inForce();
        SlotPlan plan = fleet.plan();
        SeenSet set = seen.set();
        if (revision == null || plan == null || (set != null && set.terminating())) {
            return List.of();
        }
        WorkerSet wanted = WorkerSet.of(revision, plan);
        if (set == null) {
            return RevisionActions.isStored(seen, course, revision)
                    ? List.of(new Action.CreateWorkers(wanted))
                    : List.of();
        }
        if (!set.claim().equals(revision.pod().claimName())) {
            return List.of(new Action.DeleteWorkers());
        }
        List<Action> actions = new ArrayList<>(orders(fleet, plan, set));
        wanted = wanted.withReplicas(Math.max(plan.pods(), Math.min(set.replicas(), podsStillInGroups(fleet))));
        if (!set.revision().equals(revision.id())
                || set.replicas() != wanted.replicas()
                || !set.firstOrders().equals(wanted.firstOrders())) {
            actions.add(new Action.UpdateWorkers(wanted));
        } else if (set.settled()) {
            actions.addAll(delete(seen.workers().stream()
                    .filter(worker -> !worker.pod().revision().equals(revision.id()))));
        }
        return actions;
    }

    /** The set goes first, or it would replace the pods. */
    private static List<Action> stop(Observation seen) {
        SeenSet set = seen.set();
        if (set == null) {
            return delete(seen.workers().stream());
        }
        return set.terminating() ? List.of() : List.of(new Action.DeleteWorkers());
    }

    private static List<Action> delete(Stream<WorkerPod> workers) {
        return workers.map(WorkerPod::pod)
                .filter(pod -> !pod.terminating())
                .<Action>map(pod -> new Action.DeletePod(pod, false))
                .toList();
    }

    /** A surplus pod goes once its slots have left their groups, so that their partitions wait for no session to expire. */
    private static int podsStillInGroups(Fleet fleet) {
        return fleet.workers().stream()
                .filter(worker -> worker.report() != null
                        && worker.report().stages().stream().anyMatch(stage -> stage.liveSlots() > 0))
                .mapToInt(worker -> worker.ordinal() + 1)
                .max()
                .orElse(0);
    }

    private static List<Action> orders(Fleet fleet, SlotPlan plan, SeenSet set) {
        Map<Integer, Map<String, Integer>> slots = new HashMap<>();
        for (int ordinal = 0; ordinal < plan.pods(); ordinal++) {
            slots.put(
                    ordinal,
                    new LinkedHashMap<>(plan.ordersFor(ordinal, plan.pods()).slots()));
        }
        lendSlots(fleet, plan, set, slots);
        Map<String, Integer> none = new LinkedHashMap<>();
        plan.stages().forEach(stage -> none.put(stage.name(), 0));
        List<Action> actions = new ArrayList<>();
        for (WorkerPod worker : fleet.workers()) {
            String orders = ProtocolJson.write(new Orders(slots.getOrDefault(worker.ordinal(), none)));
            if (!orders.equals(worker.orders())) {
                actions.add(new Action.GiveOrders(worker.pod(), orders));
            }
        }
        return actions;
    }

    /**
     * Kafka gives a missing pod's partitions to the stage's other slots. A stage that has no other gets one in a pod that
     * works. A pod that is merely starting is not missing: it takes its old place sooner than a rebalance would end.
     */
    private static void lendSlots(Fleet fleet, SlotPlan plan, SeenSet set, Map<Integer, Map<String, Integer>> slots) {
        Map<Integer, Boolean> failing = new HashMap<>();
        fleet.workers().forEach(worker -> failing.put(worker.ordinal(), worker.failing()));
        List<Map<String, Integer>> counted = slots.entrySet().stream()
                .filter(pod -> !failing.getOrDefault(pod.getKey(), set.trouble() != null))
                .map(Map.Entry::getValue)
                .toList();
        List<Map<String, Integer>> lenders = fleet.workers().stream()
                .filter(worker -> worker.report() != null)
                .map(worker -> slots.get(worker.ordinal()))
                .filter(Objects::nonNull)
                .toList();
        int lent = 0;
        for (StageSlots stage : plan.stages()) {
            if (!lenders.isEmpty() && counted.stream().allMatch(own -> own.getOrDefault(stage.name(), 0) == 0)) {
                lenders.get(lent++ % lenders.size()).put(stage.name(), 1);
            }
        }
    }
}
