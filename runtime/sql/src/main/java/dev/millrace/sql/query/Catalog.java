package dev.millrace.sql.query;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What a query can read: the sources, the lookup tables and the steps before it. It notes which ones have been read. */
public final class Catalog {
    private final Map<String, Query> byName = new LinkedHashMap<>();
    private final Map<String, String> unread = new LinkedHashMap<>();

    /** @param kind {@code source}, {@code table} or {@code step} */
    public void add(String kind, String name, Query query) {
        byName.put(name, query);
        unread.put(name, kind + " " + name);
    }

    public Map<String, Query> all() {
        return Collections.unmodifiableMap(byName);
    }

    public Query read(String name) {
        unread.remove(name);
        return Objects.requireNonNull(byName.get(name), name);
    }

    public boolean isLookupTable(String name) {
        Query query = byName.get(name);
        return query != null && query.rows().lookupTable().isPresent();
    }

    /** Such as {@code step paid}. */
    public Optional<String> firstUnread() {
        return unread.values().stream().findFirst();
    }
}
