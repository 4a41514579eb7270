package dev.millrace.engine.harness;

import static dev.millrace.engine.harness.Plans.BIGINT;
import static dev.millrace.engine.harness.Plans.DOUBLE;
import static dev.millrace.engine.harness.Plans.STRING;
import static dev.millrace.engine.harness.Plans.TIMESTAMP;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.plan.Aggregate.Function;
import dev.millrace.engine.plan.Aggregation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded lines with a field of every storage, NULLs among them, and the aggregation that makes every call on them. */
public final class RandomRows {
    private static final DataType MONEY = DataType.decimal(10, 2);
    private static final DataType WIDE = DataType.decimal(30, 4);
    private static final List<Field> FIELDS =
            Plans.fields(STRING, BIGINT, TIMESTAMP, BIGINT, MONEY, WIDE, DOUBLE, STRING, STRING);
    private static final int TIME = 2;

    /** The last two are in one order as UTF-16, and in the other as code points. */
    private static final List<String> WORDS =
            List.of("", "a", "ab", "eight by", "sixteen bytes ..", "é", "\uFFFD", "😀");

    private RandomRows() {}

    /**
     * Groups by up to two keys.
     *
     * @param windowMillis 0 for no window
     */
    public static Aggregation everyCall(int keyCount, long windowMillis) {
        List<Aggregate> calls = new ArrayList<>(List.of(Plans.COUNT_ALL, Plans.call(Function.COUNT, 8, BIGINT)));
        for (int field = TIME; field <= 7; field++) {
            DataType type = FIELDS.get(field).type();
            calls.add(Plans.call(Function.COUNT, field, BIGINT));
            calls.add(Plans.call(Function.MAX, field, type));
            calls.add(Plans.call(Function.MIN, field, type));
            if (type.kind() == DataType.Kind.DECIMAL) {
                calls.add(Plans.call(Function.SUM, field, DataType.decimal(38, type.scale())));
                calls.add(Plans.call(Function.AVG, field, DataType.decimal(38, 6)));
            } else if (type.equals(BIGINT) || type.equals(DOUBLE)) {
                calls.add(Plans.call(Function.SUM, field, type));
                calls.add(Plans.call(Function.AVG, field, type));
            }
        }
        return Plans.aggregation(FIELDS, keyCount, windowMillis == 0 ? null : Plans.tumble(TIME, windowMillis), calls);
    }

    /** Time starts before 1970 and goes on by a millisecond a line, less a random part of the disorder. */
    public static List<List<String>> partitions(Random random, int partitions, int lines, int disorderMillis) {
        int numbers = 1 + random.nextInt(40);
        return IntStream.range(0, partitions)
                .mapToObj(partition -> IntStream.range(0, lines)
                        .mapToObj(i -> line(random, numbers, i - 100L - random.nextInt(disorderMillis + 1)))
                        .toList())
                .toList();
    }

    private static String line(Random random, int numbers, long time) {
        return String.join(
                "|",
                orNull(random, word(random)),
                orNull(random, Long.toString((random.nextInt(numbers) - 3L) << 40)),
                Long.toString(time),
                orNull(random, Long.toString(random.nextLong() >> random.nextInt(16, 64))),
                orNull(random, BigDecimal.valueOf(random.nextInt(), 2).toPlainString()),
                orNull(
                        random,
                        BigDecimal.valueOf(random.nextLong(), 4)
                                .multiply(BigDecimal.valueOf(random.nextInt()))
                                .toPlainString()),
                // Sums of quarters are exact in any order.
                orNull(random, Double.toString(random.nextInt(-4000, 4000) / 4.0)),
                orNull(random, word(random) + word(random)),
                orNull(random, word(random)));
    }

    private static String word(Random random) {
        return WORDS.get(random.nextInt(WORDS.size()));
    }

    private static String orNull(Random random, String value) {
        return random.nextInt(5) == 0 ? TextCodecs.NULL : value;
    }
}
