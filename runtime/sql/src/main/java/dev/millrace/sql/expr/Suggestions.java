package dev.millrace.sql.expr;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.ToIntFunction;

/** Finds the name that was probably meant. */
public final class Suggestions {
    private Suggestions() {}

    /** The end of a message: {@code ; did you mean X?}, or the fallback if no candidate is close. */
    public static String didYouMean(String written, Collection<String> candidates, String fallback) {
        String wanted = written.toLowerCase(Locale.ROOT);
        ToIntFunction<String> distance = candidate -> distance(wanted, candidate.toLowerCase(Locale.ROOT));
        return candidates.stream()
                .filter(candidate -> !candidate.equals(written))
                .filter(candidate -> distance.applyAsInt(candidate) <= Math.min(3, (wanted.length() + 1) / 3))
                .min(Comparator.comparingInt(distance).thenComparing(Comparator.naturalOrder()))
                .map(candidate -> "; did you mean " + candidate + "?")
                .orElse(fallback);
    }

    /** Counts insertions, deletions, changes, and swaps of neighbours. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(change, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
