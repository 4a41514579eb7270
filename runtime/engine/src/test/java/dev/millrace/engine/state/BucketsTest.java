package dev.millrace.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.Sortable;
import dev.millrace.engine.data.ByteSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Buckets against plain sorted maps, while the cache is evicted, saved and restored under them. */
class BucketsTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final int BUCKETS = 12;

    @TempDir
    Path folder;

    private final Map<Integer, NavigableMap<String, String>> model = new HashMap<>();

    @ParameterizedTest
    @CsvSource({"1, 0", "2, 30000", "3, 200000", "4, 100000000"})
    void behaveAsSortedMapsWhateverTheCacheHolds(long seed, long budget) throws IOException {
        Random random = new Random(seed);
        try (StateStores stores = new StateStores(8 << 20, true)) {
            Buckets buckets = stores.openBuckets(folder.resolve("0"), () -> budget);
            for (int round = 1; round <= 6; round++) {
                List<Bucket> handles =
                        IntStream.range(0, BUCKETS).mapToObj(handleIn(buckets)).toList();
                for (int i = 0; i < 1500; i++) {
                    // One bucket has many pages, and the others are often empty.
                    if (random.nextInt(200) == 0) {
                        buckets.prepareSnapshot();
                    }
                    int id = random.nextBoolean() ? 0 : random.nextInt(BUCKETS);
                    act(
                            random,
                            id,
                            random.nextBoolean()
                                    ? handles.get(id)
                                    : handleIn(buckets).apply(id));
                }
                ByteSink facts = new ByteSink(16);
                // In the other rounds the buckets go on before the snapshot is written.
                Runnable write = buckets.snapshot(folder.resolve("" + round), facts);
                if (round % 2 == 0) {
                    write.run();
                    buckets.close();
                    buckets = stores.openBuckets(folder.resolve("" + round), () -> budget);
                    buckets.restore(new BinaryReader().wrap(facts.toArray(), 0));
                }
                for (int id = 0; id < BUCKETS; id++) {
                    assertThat(contentOf(handleIn(buckets).apply(id))).containsExactlyEntriesOf(modelOf(id));
                }
            }
            buckets.close();
        }
        assertThat(modelOf(0)).hasSizeGreaterThan(200);
    }

    @Test
    void entriesThatComeAndGoBetweenSnapshotsNeverReachTheDisk() throws IOException {
        try (StateStores stores = new StateStores(8 << 20, true);
                Buckets buckets = stores.openBuckets(folder.resolve("state"), () -> 20_000)) {
            for (long i = 0; i < 10_000; i++) {
                buckets.get(0, i, Bucket.NOTHING).put(Sortable.of(i), new byte[100]);
                buckets.get(0, i - 10, Bucket.NOTHING).clear();
            }
            assertThat(folder.resolve("state")).doesNotExist();
        }
    }

    private static IntFunction<Bucket> handleIn(Buckets buckets) {
        return id -> buckets.get(id % 2, id / 2 % 2, new byte[id / 4]);
    }

    private void act(Random random, int id, Bucket bucket) {
        byte[] key = new byte[random.nextInt(id == 0 ? 6 : 2)];
        for (int i = 0; i < key.length; i++) {
            key[i] = (byte) (random.nextInt(6) - 2);
        }
        String name = HEX.formatHex(key);
        NavigableMap<String, String> expected = modelOf(id);
        switch (random.nextInt(7)) {
            case 0, 1, 2 -> {
                byte[] value = new byte[random.nextInt(4)];
                random.nextBytes(value);
                bucket.put(key, value);
                expected.put(name, HEX.formatHex(value));
            }
            case 3 -> {
                bucket.remove(key);
                expected.remove(name);
            }
            case 4 ->
                assertThat(Optional.ofNullable(bucket.get(key))
                                .map(HEX::formatHex)
                                .orElse(null))
                        .isEqualTo(expected.get(name));
            case 5 -> assertThat(keyOf(bucket.ceiling(key))).isEqualTo(expected.ceilingKey(name));
            default -> assertThat(keyOf(bucket.higher(key))).isEqualTo(expected.higherKey(name));
        }
    }

    private NavigableMap<String, String> modelOf(int id) {
        return model.computeIfAbsent(id, absent -> new TreeMap<>());
    }

    private static String keyOf(Entry entry) {
        return entry == null ? null : HEX.formatHex(entry.key());
    }

    private static Map<String, String> contentOf(Bucket bucket) {
        Map<String, String> content = new LinkedHashMap<>();
        bucket.forEach(Bucket.NOTHING, entry -> content.put(keyOf(entry), HEX.formatHex(entry.value())));
        return content;
    }
}
