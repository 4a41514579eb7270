package dev.millrace.sql;

import dev.millrace.engine.plan.JobPlan;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A block of {@code edits.txt}: a name with its options, the queries before and after the edit, the verdicts, and perhaps
 * a query that gives the edited job's output.
 *
 * @param verdicts a line for each stage: its name without the sink's, its kind, and after a colon a part of its detail
 */
record Edit(String name, List<String> key, String before, String after, List<String> verdicts, String expected) {
    static List<Edit> all() throws IOException {
        try (InputStream file = Edit.class.getResourceAsStream("/edits.txt")) {
            return Stream.of(new String(file.readAllBytes(), StandardCharsets.UTF_8).split("\n\n"))
                    .map(Edit::parse)
                    .toList();
        }
    }

    private static Edit parse(String block) {
        String[] head = block.lines().findFirst().orElseThrow().split("; key ");
        Function<String, List<String>> marked = mark -> block.lines()
                .filter(line -> line.startsWith(mark))
                .map(line -> line.substring(2))
                .toList();
        List<String> expected = marked.apply("= ");
        return new Edit(
                head[0],
                head.length == 1 ? List.of() : List.of(head[1].split(" ")),
                String.join("\n", marked.apply("- ")),
                String.join("\n", marked.apply("+ ")),
                marked.apply("? "),
                expected.isEmpty() ? null : String.join("\n", expected));
    }

    JobPlan planBefore() {
        return Streams.plan(before, key, null);
    }

    JobPlan planAfter() {
        return Streams.plan(after, key, null);
    }

    JobPlan planExpected(int cut) {
        return Streams.plan(
                expected.equals("as edited") ? after : expected.replace("CUT", Integer.toString(cut)), key, null);
    }

    @Override
    public String toString() {
        return name;
    }
}
