package dev.millrace.crd.spec;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the word that a misspelt one was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** The end of a message: the likely word, or else all the choices. */
    public static String advice(String word, Collection<String> choices) {
        String lower = word.toLowerCase(Locale.ROOT);
        int tolerance = word.length() < 4 ? 1 : Math.max(2, word.length() / 4);
        ToIntFunction<String> edits = choice -> distance(lower, choice.toLowerCase(Locale.ROOT));
        return choices.stream()
                .filter(choice -> Math.abs(choice.length() - word.length()) <= tolerance)
                .filter(choice -> edits.applyAsInt(choice) <= tolerance)
                .min(Comparator.comparingInt(edits))
                .map(choice -> "did you mean " + Faults.quote(choice) + "?")
                .orElseGet(() -> "use one of "
                        + choices.stream().limit(20).map(Faults::printable).collect(Collectors.joining(", ")));
    }

    private static int distance(String from, String to) {
        int[] previous = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int[] row = new int[previous.length];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replace = previous[j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                row[j] = Math.min(replace, Math.min(previous[j], row[j - 1]) + 1);
            }
            previous = row;
        }
        return previous[to.length()];
    }
}
