package dev.millrace.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.binary.Sortable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedEntriesTest {
    /** Keys come at random, in order, or in reverse; then most go, and others come. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, -1})
    void behavesAsASortedMap(int drift) {
        Random random = new Random(drift);
        var entries = new SortedEntries();
        var model = new TreeMap<byte[], Entry>(Arrays::compareUnsigned);
        for (int i = 0; i < 30_000; i++) {
            int number = drift == 0 ? random.nextInt(3000) : 40_000 + drift * i + random.nextInt(3);
            // Some keys differ only after eight bytes, and some only by trailing zeros.
            byte[] key = Arrays.copyOf(
                    Sortable.of(number / 4, (long) number << 62), random.nextInt(40) == 0 ? random.nextInt(9) : 9);
            Map.Entry<byte[], Entry> near =
                    model.floorEntry(random.nextBoolean() ? key : Sortable.of(random.nextInt(20_000)));
            if (random.nextInt(10) < (i / 5000 % 2 == 0 ? 7 : 2)) {
                Entry entry = new Entry(null, key, key, false);
                assertThat(entries.addIfAbsent(entry)).isSameAs(model.putIfAbsent(key, entry));
            } else {
                key = near == null ? key : near.getKey();
                assertThat(entries.remove(key)).isSameAs(model.remove(key));
            }
            assertThat(entries.higher(key)).isSameAs(valueOf(model.higherEntry(key)));
            assertThat(entries.ceiling(key)).isSameAs(valueOf(model.ceilingEntry(key)));
            assertThat(entries.get(key)).isSameAs(model.get(key));
            assertThat(entries.size()).isEqualTo(model.size());
        }
        List<Entry> walked = Stream.iterate(
                        entries.ceiling(Bucket.NOTHING), Objects::nonNull, entry -> entries.higher(entry.key))
                .toList();
        assertThat(walked).isEqualTo(List.copyOf(model.values()));
    }

    private static Entry valueOf(Map.Entry<byte[], Entry> found) {
        return found == null ? null : found.getValue();
    }
}
