package dev.millrace.engine.state;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The cached buckets by their ids. Those of one qualifier have a table of their own: rows go to the newest slices of time, whose
 * tables then stay in the processor's cache however many older slices there are.
 */
final class BucketIndex {
    private final BucketTable unqualified = new BucketTable();
    private final Map<Long, BucketTable> qualified = new HashMap<>();

    @Nullable
    CachedBucket get(BucketId id) {
        BucketTable table = id.qualifier() == 0 ? unqualified : qualified.get(id.qualifier());
        return table == null ? null : table.get(id);
    }

    void add(CachedBucket bucket) {
        tableOf(bucket.id).add(bucket);
    }

    void remove(BucketId id) {
        BucketTable table = tableOf(id);
        table.remove(id);
        if (table.isEmpty()) {
            qualified.remove(id.qualifier());
        }
    }

    void forEach(Consumer<CachedBucket> visitor) {
        unqualified.forEach(visitor);
        qualified.values().forEach(table -> table.forEach(visitor));
    }

    private BucketTable tableOf(BucketId id) {
        return id.qualifier() == 0
                ? unqualified
                : qualified.computeIfAbsent(id.qualifier(), first -> new BucketTable());
    }
}
