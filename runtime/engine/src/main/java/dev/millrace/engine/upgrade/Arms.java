package dev.millrace.engine.upgrade;

import dev.millrace.engine.plan.Lineage.Feed;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Checks the arms of a UNION ALL that read the same source or stage. Their values are known by their places among those
 * arms, so an arm that moves would take another's state.
 */
final class Arms {
    private Arms() {}

    static Optional<String> obstacle(StageEdit edit, int input) {
        Map<String, List<String>> before = byStage(edit.before().feeds(input));
        Map<String, List<String>> after = byStage(edit.after().feeds(input));
        Matching values = edit.after().content() == StageLayout.Content.GROUPS ? edit.calls() : edit.fields(input);
        boolean replaces = !values.dropped().isEmpty() && !values.added().isEmpty();
        for (Map.Entry<String, List<String>> stage : before.entrySet()) {
            List<String> was = stage.getValue();
            List<String> is = after.getOrDefault(stage.getKey(), was);
            // Arms without filters look alike. If one has moved, it shows only in values that are no longer recognised.
            if (was.stream().anyMatch(arm -> hasMoved(arm, was, is)) || (replaces && was.size() != is.size())) {
                return Optional.of(
                        "the arms of its UNION ALL that read " + stage.getKey()
                                + " could be taken for each other; keep their order, and add or remove only the last, in an edit of its own");
            }
        }
        return Optional.empty();
    }

    private static boolean hasMoved(String arm, List<String> before, List<String> after) {
        return after.contains(arm)
                && before.indexOf(arm) != after.indexOf(arm)
                && before.lastIndexOf(arm) != after.lastIndexOf(arm);
    }

    private static Map<String, List<String>> byStage(List<Feed> feeds) {
        return feeds.stream()
                .collect(Collectors.groupingBy(
                        Feed::stage, TreeMap::new, Collectors.mapping(Feed::steps, Collectors.toList())));
    }
}
