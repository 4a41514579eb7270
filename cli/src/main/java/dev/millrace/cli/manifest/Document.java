package dev.millrace.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.crd.spec.Faults;
import java.util.HashMap;
import java.util.Map;

/**
 * One document of a file.
 *
 * @param lines by path, as the validator writes it ({@code spec.sinks[0].sql}); the root's is empty
 */
record Document(JsonNode root, Map<String, Integer> lines) {
    static final int MAX_DEPTH = 50;

    static String field(String parent, String name) {
        return (parent.isEmpty() ? "" : parent + ".") + Faults.printable(name);
    }

    static String item(String parent, int index) {
        return parent + "[" + index + "]";
    }

    /** For a field that is absent, the line of the nearest block around it. */
    int line(String path) {
        String known = path;
        while (!known.isEmpty() && !lines.containsKey(known)) {
            known = known.substring(0, Math.max(0, Math.max(known.lastIndexOf('.'), known.lastIndexOf('['))));
        }
        return lines.getOrDefault(known, 1);
    }

    /** An entry of a {@code kind: List}, as a document of its own. */
    Document listItem(int index) {
        String path = item("items", index);
        Map<String, Integer> inner = new HashMap<>(Map.of("", line(path)));
        lines.forEach((field, line) -> {
            if (field.startsWith(path + ".")) {
                inner.put(field.substring(path.length() + 1), line);
            }
        });
        return new Document(root.path("items").path(index), inner);
    }
}
