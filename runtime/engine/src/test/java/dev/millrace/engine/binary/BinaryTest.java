package dev.millrace.engine.binary;

import static dev.millrace.engine.harness.Plans.BIGINT;
import static dev.millrace.engine.harness.Plans.DOUBLE;
import static dev.millrace.engine.harness.Plans.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.Slice;
import dev.millrace.engine.harness.Plans;
import dev.millrace.engine.harness.TextCodecs;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pinned values are in stored state and in shuffles, so they may never change. */
class BinaryTest {
    private static final HexFormat HEX = HexFormat.of();

    private final ByteSink out = new ByteSink(0);

    @ParameterizedTest
    @CsvSource({
        "0, 01",
        "-1, 0201",
        "1, 0202",
        "128, 030001",
        "9223372036854775807, 09feffffffffffffff",
        "-9223372036854775808, 09ffffffffffffffff"
    })
    void numbersKeepTheirBytes(long value, String hex) {
        Binary.writeLong(out, value);

        assertThat(HEX.formatHex(out.toArray())).isEqualTo(hex);
    }

    @Test
    void numbersAndSizesOfEveryLengthAreReadBackUpToTheArraysEnd() {
        Random random = new Random(1);
        for (int shift = 0; shift < Long.SIZE; shift++) {
            long value = random.nextLong() >> shift;
            int size = random.nextInt(Integer.MAX_VALUE) >> shift / 2;
            out.setSize(0);
            Binary.writeSize(out, size);
            Binary.writeLong(out, value);

            BinaryReader in = new BinaryReader().wrap(out.toArray(), 0);
            assertThat(in.readSize()).isEqualTo(size);
            assertThat(in.readLong()).isEqualTo(value);
            assertThat(in.position()).isEqualTo(out.size());
        }
    }

    @Test
    void keysKeepTheirBytes() {
        Row row = new Row(5);
        row.setLong(0, 3);
        row.setSlice(1, Slice.of("é"));
        row.setDouble(2, -0.0);
        row.setBigDecimal(3, new BigDecimal("-2.5"));

        FieldCodec.ofKey(Plans.fields(BIGINT, STRING, DOUBLE, DataType.decimal(20, 1), STRING), 0)
                .write(row, out);

        assertThat(HEX.formatHex(out.toArray())).isEqualTo("0206" + "0204c3a9" + "01" + "0202e7" + "00");
    }

    @ParameterizedTest
    @CsvSource({
        "'', 141, 160220439",
        "'a', 768, 932666515",
        "'8 bytes.', 302, 1170409175",
        "'a key of three words', 995, 702755474"
    })
    void keysKeepTheirHashesWhateverSurroundsThem(String key, int partition, int forState) {
        for (String after : List.of("", "and what follows")) {
            byte[] bytes = TextCodecs.bytes("-" + key + after);

            assertThat(KeyHash.partition(bytes, 1, key.length(), 1000)).isEqualTo(partition);
            assertThat(KeyHash.forState(bytes, 1, key.length())).isEqualTo(forState);
        }
    }

    @Test
    void consecutiveNumbersSpreadEvenlyOverPartitions() {
        int[] keys = new int[8];
        for (int number = 0; number < 8000; number++) {
            out.setSize(0);
            Binary.writeLong(out, number);
            keys[KeyHash.partition(out.array(), 0, out.size(), keys.length)]++;
        }

        assertThat(IntStream.of(keys)).allMatch(count -> count > 900 && count < 1100);
    }
}
