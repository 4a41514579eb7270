package dev.millrace.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds what a message of the planner, the formats or the connectors is about. They know no files, and begin with a
 * field's path, or with words such as {@code sink totals, line 2} or {@code source orders, column ts}.
 */
record MessageSubject(Document document) {
    private static final Pattern PATH = Pattern.compile("spec\\.[^:\\s]+");
    private static final Pattern TABLE = Pattern.compile(
            "(?<kind>sink|source|table|step|function) (?<name>[\\w-]+)(?:, (?:line (?<line>\\d{1,6})|(?<field>key|watermark)|column (?<column>[^:,]+)))?");

    /** The subject's line in the file, or the spec's if the message names none. */
    int line(String message) {
        Matcher path = PATH.matcher(message);
        if (path.lookingAt()) {
            return document.line(path.group());
        }
        Matcher table = TABLE.matcher(message);
        return table.lookingAt() ? line(table) : document.line("spec");
    }

    private int line(Matcher table) {
        String list = table.group("kind") + "s";
        JsonNode tables = document.root().path("spec").path(list);
        int index = indexOf(table.group("name"), tables);
        String entry = Document.item("spec." + list, index);
        if (table.group("field") != null) {
            return document.line(entry + "." + table.group("field"));
        }
        if (table.group("column") != null) {
            return document.line(Document.item(
                    entry + ".columns",
                    indexOf(table.group("column"), tables.path(index).path("columns"))));
        }
        Integer firstLine = document.lines().get(Document.firstLineOfText(entry + ".sql"));
        return firstLine != null && table.group("line") != null
                ? firstLine + Integer.parseInt(table.group("line")) - 1
                : document.line(entry + ".sql");
    }

    private static int indexOf(String name, JsonNode entries) {
        for (int index = 0; index < entries.size(); index++) {
            if (entries.path(index).path("name").asText().equals(name)) {
                return index;
            }
        }
        return -1;
    }
}
