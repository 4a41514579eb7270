package dev.millrace.sql;

import dev.millrace.sql.expr.Term;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Where a value comes from, in terms that outlast an edit elsewhere. Hashes of these are stored.
 *
 * @param ids hashes of how it is computed from the sources; several behind a UNION ALL
 * @param leaves the sources' columns and the aggregates that it reads
 * @param count whether it is a COUNT that is still being updated
 */
record Origin(SortedSet<String> ids, SortedSet<String> leaves, boolean count) {
    /** Of a field that nobody reads. */
    static final Origin NONE = union(List.of());

    static Origin leaf(String... name) {
        SortedSet<String> id = new TreeSet<>(Set.of(Term.digest("leaf", List.of(name))));
        return new Origin(id, id, false);
    }

    static Origin computed(String head, List<Origin> operands) {
        String id = Term.digest(head, operands.stream().map(Origin::id).toList());
        return new Origin(new TreeSet<>(Set.of(id)), union(operands).leaves, false);
    }

    static Origin union(List<Origin> arms) {
        SortedSet<String> ids = new TreeSet<>();
        SortedSet<String> leaves = new TreeSet<>();
        for (Origin arm : arms) {
            ids.addAll(arm.ids);
            leaves.addAll(arm.leaves);
        }
        return new Origin(ids, leaves, arms.size() == 1 && arms.get(0).count);
    }

    /** A value that is made of this one, and that no change of an expression turns into it. */
    Origin within(String head) {
        return new Origin(tagged(head, ids), leaves.isEmpty() ? leaf(head).leaves : tagged(head, leaves), count);
    }

    /** The same value, told apart from what other arms of a UNION ALL compute alike. */
    Origin inArm(String arm) {
        return new Origin(tagged(arm, ids), leaves, count);
    }

    Origin counting(boolean counts) {
        return new Origin(ids, leaves, counts);
    }

    String id() {
        return Term.digest("ids", List.copyOf(ids));
    }

    private static SortedSet<String> tagged(String head, Set<String> hashes) {
        return hashes.stream()
                .map(hash -> Term.digest(head, List.of(hash)))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
