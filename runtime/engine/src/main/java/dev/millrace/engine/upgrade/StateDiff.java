package dev.millrace.engine.upgrade;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What an edit does to a job's state. */
public record StateDiff(List<Change> changes) {
    public static StateDiff between(StateLayout before, StateLayout after) {
        List<Change> changes = new ArrayList<>();
        after.stages().forEach((name, stage) -> {
            StageLayout old = before.stages().get(name);
            Change.Kind kind = stage.equals(old) ? Change.Kind.UNCHANGED : Change.Kind.INCOMPATIBLE;
            changes.add(new Change(name, old == null ? Change.Kind.NEW : kind, ""));
        });
        before.stages().keySet().stream()
                .filter(name -> !after.stages().containsKey(name))
                .forEach(name -> changes.add(new Change(name, Change.Kind.REMOVED, "")));
        return new StateDiff(changes);
    }

    public boolean isRefused() {
        return changes.stream().anyMatch(change -> change.kind() == Change.Kind.INCOMPATIBLE);
    }

    /** Why the edit is refused, and the way on. */
    public String refusal() {
        return "the edit cannot read the job's state. Undo it, or set spec.upgrade.onIncompatible: DropState";
    }

    /** The stages that start from their old state. */
    public Set<String> kept() {
        return changes.stream()
                .filter(change -> change.kind().compareTo(Change.Kind.MIGRATED) <= 0)
                .map(Change::stage)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public boolean isUnchanged() {
        return changes.stream().allMatch(change -> change.kind() == Change.Kind.UNCHANGED);
    }

    /** Whether the new plan can go on with the old one's shuffles and snapshots. */
    public boolean sharesShuffles() {
        return changes.stream().allMatch(change -> change.kind().compareTo(Change.Kind.RECODED) <= 0);
    }
}
