package dev.millrace.crd.spec;

import java.util.Map;
import java.util.TreeMap;

/**
 * The names that SQL can read from. Those that differ only in case count as the same, since they name folders, which
 * some file systems would merge.
 */
final class Names {
    private final Map<String, String> kinds = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Reads a name, which nothing here may have yet. */
    String claim(Setting setting, String kind) {
        String name = setting.required("a name")
                .matching(Syntax.NAME, "up to 63 letters, digits, _ and -, beginning with a letter or _");
        String other = kinds.putIfAbsent(name, kind);
        if (kind.equals(other)) {
            setting.refuse(Faults.quote(name) + " is in this list already; give each name once");
        } else if (other != null) {
            setting.refuse(Faults.quote(name) + " is the name of a " + other + " too; rename one of them");
        }
        return name;
    }

    /** The names of one kind, as a start for another set. */
    Names only(String kind) {
        Names some = new Names();
        some.kinds.putAll(kinds);
        some.kinds.values().removeIf(other -> !other.equals(kind));
        return some;
    }
}
