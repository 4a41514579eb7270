package dev.millrace.engine.upgrade;

import dev.millrace.engine.plan.Lineage;
import dev.millrace.engine.plan.Lineage.Value;
import dev.millrace.engine.upgrade.StageLayout.Content;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compares two layouts of one stage. Whatever also depends on the stages before it is for {@link Retractions} to say. */
final class StageEdit {
    private final StageLayout before;
    private final StageLayout after;
    private final List<Matching> fields;
    private final Matching calls;

    /** Stages of one name are of one kind, and so have equally many inputs. */
    StageEdit(StageLayout before, StageLayout after) {
        this.before = before;
        this.after = after;
        // A retraction must equal the row that it takes back, so nothing about an updating row may be computed
        // otherwise.
        fields = inputs().mapToObj(i -> Matching.of(
                        before.fields(i),
                        after.fields(i),
                        !after.inputs().get(i).updating()))
                .toList();
        calls = Matching.of(
                before.lineage().calls(),
                after.lineage().calls(),
                !after.inputs().get(0).updating());
    }

    StageLayout before() {
        return before;
    }

    StageLayout after() {
        return after;
    }

    Matching fields(int input) {
        return fields.get(input);
    }

    Matching calls() {
        return calls;
    }

    IntStream inputs() {
        return IntStream.range(0, after.inputs().size());
    }

    /** Why the old state cannot be read, if it cannot. */
    Optional<String> obstacle() {
        if (!before.core().equals(after.core())) {
            return Optional.of("it holds " + before.core() + ", and the query needs " + after.core());
        }
        return inputs().mapToObj(this::obstacleIn)
                .flatMap(Optional::stream)
                .findFirst()
                .or(this::obstacleInJoin)
                .or(this::obstacleInCalls);
    }

    private Optional<String> obstacleIn(int input) {
        StageLayout.Input old = before.inputs().get(input);
        StageLayout.Input now = after.inputs().get(input);
        if (old.updating() != now.updating()) {
            return Optional.of(
                    now.updating()
                            ? "its rows were only inserted, and would be updated"
                            : "its rows were updated, and would only be inserted");
        }
        return Arms.obstacle(this, input)
                .or(() -> differing("key", input, keysOf(old), keysOf(now)))
                .or(() -> differing("time or order", input, old.order(), now.order()))
                .or(() -> after.keepsRows() ? obstacleInRows(input) : Optional.empty());
    }

    private static List<Integer> keysOf(StageLayout.Input input) {
        return IntStream.range(0, input.keyCount()).boxed().toList();
    }

    private Optional<String> differing(String what, int input, List<Integer> olds, List<Integer> news) {
        List<Value> was = olds.stream().map(before.fields(input)::get).toList();
        List<Value> is = news.stream().map(after.fields(input)::get).toList();
        if (was.size() == is.size()
                && IntStream.range(0, is.size())
                        .allMatch(i -> Matching.isSame(was.get(i), is.get(i)) && fits(was.get(i), is.get(i)))) {
            return Optional.empty();
        }
        return Optional.of(
                typed(was).equals(typed(is))
                        ? "its " + what + " " + typed(is)
                                + " would come from another source or step, or be computed in another window or time zone"
                        : "its " + what + " was " + typed(was) + ", and would be " + typed(is));
    }

    private static String typed(List<Value> values) {
        return values.stream()
                .map(value -> value.text() + " " + value.type())
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static boolean fits(Value old, Value value) {
        return StoredTypes.fits(old.type(), value.type());
    }

    private Optional<String> obstacleInRows(int input) {
        Matching rows = fields(input);
        for (int field : rows.kept()) {
            if (!fits(rows.old(field), rows.after().get(field))) {
                return retyped(rows.old(field), rows.after().get(field));
            }
        }
        List<Integer> kept = rows.kept().stream().map(rows.from()::get).toList();
        if (after.content() == Content.SORTED_ROWS
                && (!rows.dropped().isEmpty()
                        || !kept.equals(kept.stream().sorted().toList()))) {
            return Optional.of(
                    "a top-N of updated rows breaks ties by their columns, so it cannot drop or reorder any");
        }
        return Optional.empty();
    }

    private static Optional<String> retyped(Value old, Value value) {
        return Optional.of("it holds " + old.text() + " as " + old.type() + ", and the query needs " + value.type());
    }

    private Optional<String> obstacleInJoin() {
        if (!before.lineage().condition().equals(after.lineage().condition())) {
            return Optional.of("it knows which rows have partners under the old condition of the join");
        }
        List<Lineage.Input> was = before.lineage().inputs();
        List<Lineage.Input> is = after.lineage().inputs();
        boolean swapped = is.size() == 2
                && !is.get(0).feeds().equals(is.get(1).feeds())
                && was.get(0).feeds().equals(is.get(1).feeds())
                && was.get(1).feeds().equals(is.get(0).feeds());
        return swapped ? Optional.of("the sides of the join would change places") : Optional.empty();
    }

    private Optional<String> obstacleInCalls() {
        for (int call : calls.kept()) {
            Integer was = before.calls().get(calls.from().get(call)).argument();
            Integer is = after.calls().get(call).argument();
            if (was != null
                    && is != null
                    && !fits(before.fields(0).get(was), after.fields(0).get(is))) {
                String advice = Matching.isSame(calls.old(call), calls.after().get(call))
                        ? ""
                        : "; under another name in the sink, the aggregate would start empty";
                return retyped(before.fields(0).get(was), after.fields(0).get(is))
                        .map(obstacle -> obstacle + advice);
            }
        }
        for (List<Integer> variance : after.lineage().variances()) {
            if (variance.stream().map(this::historyOf).distinct().count() > 1) {
                return Optional.of("a variance or deviation is made of a count, a sum and a sum of squares, and beside "
                        + calls.after().get(variance.get(1)).text()
                        + ", only some of those have seen the rows so far; put it in another sink");
            }
        }
        return Optional.empty();
    }

    /** Equal for calls that have seen the same rows: in the groups, and among those that an OVER window still holds. */
    private List<Boolean> historyOf(int call) {
        Integer argument = after.calls().get(call).argument();
        return List.of(
                calls.isAdded(call),
                after.keepsRows() && argument != null && fields(0).isAdded(argument));
    }

    /** Whether the old store's entries are right as they are. */
    boolean keepsEntries() {
        if (after.content() == Content.OWN) {
            return true;
        }
        return before.form() == after.form()
                && Objects.equals(before.ttlMillis(), after.ttlMillis())
                && before.calls().equals(after.calls())
                && calls.isInPlace()
                && (!after.keepsRows() || inputs().allMatch(this::keepsFields));
    }

    /** Whether the new tasks can go on with the old ones' shuffle and snapshots. */
    boolean keepsShuffle() {
        return before.shape().equals(after.shape())
                && keepsEntries()
                && upstreamOf(before).equals(upstreamOf(after))
                && inputs().allMatch(input -> after.content() == Content.GROUPS || keepsFields(input));
    }

    private boolean keepsFields(int input) {
        return fields(input).isInPlace()
                && (!after.inputs().get(input).updating()
                        || fields(input).dropped().isEmpty());
    }

    static Set<String> upstreamOf(StageLayout stage) {
        return stage.feeds().map(Lineage.Feed::stage).collect(Collectors.toCollection(TreeSet::new));
    }
}
