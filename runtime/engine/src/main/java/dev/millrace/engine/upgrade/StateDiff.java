package dev.millrace.engine.upgrade;

import dev.millrace.engine.upgrade.Change.Kind;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What an edit does to a job's state.
 *
 * @param changes one for each stateful stage of either plan, by their names
 */
public record StateDiff(List<Change> changes) {
    /** Not symmetric: the way back may need a transfer where the way there did not. */
    public static StateDiff between(StateLayout before, StateLayout after) {
        return new StateDiff(new Verdicts(before, after).all());
    }

    public boolean isRefused() {
        return of(EnumSet.of(Kind.INCOMPATIBLE)).findAny().isPresent();
    }

    /** Why the edit is refused, and the way on. */
    public String refusal() {
        return "the edit cannot go on from the job's state. "
                + of(EnumSet.of(Kind.INCOMPATIBLE))
                        .map(change -> "Stage " + change.stage() + ": " + change.detail() + ". ")
                        .collect(Collectors.joining())
                + "Undo the edit, or to drop that state, set spec.upgrade.onIncompatible: DropState";
    }

    /** The stages that start from their old state. All others of the new plan start empty. */
    public Set<String> kept() {
        return of(EnumSet.of(Kind.UNCHANGED, Kind.RECODED, Kind.MIGRATED))
                .map(Change::stage)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public boolean isUnchanged() {
        return of(EnumSet.of(Kind.UNCHANGED)).count() == changes.size();
    }

    /** Whether the new plan can go on with the old one's shuffles and snapshots. */
    public boolean sharesShuffles() {
        return of(EnumSet.of(Kind.UNCHANGED, Kind.RECODED)).count() == changes.size();
    }

    private Stream<Change> of(Set<Kind> kinds) {
        return changes.stream().filter(change -> kinds.contains(change.kind()));
    }
}
