package dev.millrace.engine.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ItemsTest {
    private final Random random = new Random(7);

    @Test
    void longsComeBackAndSortAsBytes() {
        List<Long> values = Stream.concat(
                        Stream.of(Long.MIN_VALUE, Long.MAX_VALUE, 0L, -1L),
                        random.longs(500).boxed())
                .toList();
        check(values, ItemWriter::addLong, ItemReader::toLong);
    }

    @Test
    void doublesComeBackAndSortAsBytes() {
        List<Double> values = Stream.concat(
                        Stream.of(0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE),
                        random.longs(500).mapToObj(Double::longBitsToDouble))
                .toList();
        check(values, ItemWriter::addDouble, ItemReader::toDouble);
    }

    @Test
    void wideDecimalsComeBackAndSortAsBytes() {
        List<BigDecimal> values = IntStream.range(0, 500)
                .mapToObj(i -> new BigDecimal(new BigInteger(i % 127, random), 5))
                .map(value -> random.nextBoolean() ? value : value.negate())
                .toList();
        check(values, ItemWriter::addBigDecimal, content -> ItemReader.toBigDecimal(content, 5));
    }

    @Test
    void stringsOfEveryLengthOfHeaderComeBack() {
        check(
                IntStream.of(0, 1, 126, 127, 128, 16_382, 16_383, 3_000_000)
                        .mapToObj("x"::repeat)
                        .toList(),
                (writer, text) -> writer.addSlice(Slice.of(text)),
                Slice::toString);
    }

    @Test
    void mapsWithTheSameEntriesHaveTheSameBytes() {
        assertThat(map("b", "1", "a", "2", "b", "3")).isEqualTo(map("a", "2", "b", "3"));
    }

    @Test
    void refusesAValuePastTheLimit() {
        ItemWriter writer = new ItemWriter().addSlice(new Slice().wrap(new byte[ItemWriter.MAX_BYTES - 10]));
        assertThatThrownBy(() -> writer.addLong(1))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining("8 MiB");
    }

    private static byte[] map(String... pairs) {
        ItemWriter writer = new ItemWriter();
        Stream.of(pairs).map(Slice::of).forEach(writer::addSlice);
        return new MapBuilder().sorted(writer.finish()).toArray();
    }

    private static <T extends Comparable<T>> void check(
            List<T> values, BiConsumer<ItemWriter, T> write, Function<Slice, T> read) {
        ItemWriter writer = new ItemWriter();
        values.forEach(value -> write.accept(writer, value));
        List<Slice> contents = new ItemReader().start(writer.finish()).rest();

        assertThat(contents.stream().map(read).toList()).isEqualTo(values);
        assertThat(contents.stream().sorted(ItemReader::compare).map(read).toList())
                .isEqualTo(values.stream().sorted().toList());
    }
}
