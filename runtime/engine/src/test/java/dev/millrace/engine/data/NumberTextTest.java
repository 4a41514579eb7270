package dev.millrace.engine.data;

import static dev.millrace.engine.data.Texts.REFUSED;
import static dev.millrace.engine.data.Texts.embedded;
import static dev.millrace.engine.data.Texts.outcome;
import static dev.millrace.engine.data.Texts.pick;
import static dev.millrace.engine.data.Texts.printed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The JDK's BigDecimal and Double are the reference. */
class NumberTextTest {
    private static final int ROUNDS = 10_000;

    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({
        "9223372036854775807, 9223372036854775807",
        "-9223372036854775808, -9223372036854775808",
        "9223372036854775808, refused",
        "-9223372036854775809, refused",
        "' +007\t', 7",
        "3.0, 3",
        "3e2, 300",
        "0e9999, 0",
        "3.5, refused"
    })
    void anIntegerIsWholeAndFitsALong(String text, String expected) {
        assertThat(outcome(() -> LongText.parse(embedded(text)))).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "1.005, 1.01",
        "-1.005, -1.01",
        "1.00499999, 1.00",
        "-0.004, 0.00",
        "5e-3, 0.01",
        ".5, 0.50",
        "999.994, 999.99",
        "999.995, refused",
        "-1000, refused"
    })
    void aDecimalRoundsHalfAwayFromZeroAndMustThenFit(String text, String expected) {
        assertThat(outcome(() -> printed(
                        out -> DecimalText.printCompact(DecimalText.parseCompact(embedded(text), 5, 2), 2, out))))
                .isEqualTo(expected);
        assertThat(outcome(() ->
                        printed(out -> DecimalText.printWide(DecimalText.parseWide(embedded(text), 5, 2), out))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "", " ", "-", ".", "e1", "1e", "1e+", "--1", "1 2", "1,5", "1.2.3", "0x10", "1f", "1d", "1_0", "nan",
                "٣", "1e10000"
            })
    void everyTypeRefusesWhatIsNotANumber(String text) {
        Slice slice = embedded(text);
        List<Supplier<Object>> readers = List.of(
                () -> LongText.parse(slice),
                () -> DoubleText.parse(slice),
                () -> DoubleText.parseFloat(slice),
                () -> DecimalText.parseCompact(slice, 10, 2),
                () -> DecimalText.parseWide(slice, 30, 2));

        assertThat(readers).extracting(Texts::outcome).containsOnly(REFUSED);
    }

    @Test
    void aMillionDigitsAreReadOrRefused() {
        Slice fraction = embedded("0." + "6".repeat(1_000_000));
        Slice huge = embedded("6".repeat(1_000_000));

        assertThat(DecimalText.parseCompact(fraction, 5, 2)).isEqualTo(67);
        assertThat(DecimalText.parseWide(fraction, 38, 2)).isEqualTo("0.67");
        assertThat(DoubleText.parse(fraction)).isEqualTo(2.0 / 3);
        assertThatThrownBy(() -> DecimalText.parseWide(huge, 38, 2))
                .hasMessageContaining("out of range for DECIMAL(38,2)");
        assertThatThrownBy(() -> DoubleText.parse(huge)).hasMessageContaining("out of range for DOUBLE");
    }

    @ParameterizedTest
    @EnumSource(names = {"UNNECESSARY", "DOWN", "FLOOR", "HALF_UP"})
    void scalesAndRoundsAsBigDecimalDoes(RoundingMode rounding) {
        for (int round = 0; round < ROUNDS; round++) {
            String text = numeral();
            int scale = random.nextInt(-6, 7);

            assertThat(outcome(() -> LongText.parseScaled(embedded(text), scale, rounding)))
                    .as("%s at scale %d", text, scale)
                    .isEqualTo(outcome(
                            ArithmeticException.class,
                            () -> new BigDecimal(text)
                                    .scaleByPowerOfTen(scale)
                                    .setScale(0, rounding)
                                    .longValueExact()));
        }
    }

    @Test
    void readsDecimalsAsBigDecimalDoes() {
        for (int round = 0; round < 3 * ROUNDS; round++) {
            String text = numeral();
            int precision = random.nextInt(1, DataType.MAX_PRECISION + 1);
            int scale = random.nextInt(precision + 1);
            BigDecimal rounded = new BigDecimal(text).setScale(scale, RoundingMode.HALF_UP);

            assertThat(outcome(() -> precision > DataType.MAX_COMPACT_PRECISION
                            ? DecimalText.parseWide(embedded(text), precision, scale)
                            : BigDecimal.valueOf(DecimalText.parseCompact(embedded(text), precision, scale), scale)))
                    .as("%s as DECIMAL(%d,%d)", text, precision, scale)
                    .isEqualTo(rounded.precision() > precision ? REFUSED : rounded);
        }
    }

    @Test
    void readsFloatingPointAsTheJdkDoes() {
        for (int round = 0; round < 3 * ROUNDS; round++) {
            String text = numeral();
            Float single = Float.valueOf(text);

            assertThat(outcome(() -> DoubleText.parse(embedded(text)))).as(text).isEqualTo(Double.valueOf(text));
            assertThat(outcome(() -> DoubleText.parseFloat(embedded(text))))
                    .as(text)
                    .isEqualTo(single.isInfinite() ? REFUSED : single);
        }
    }

    @Test
    void printsIntegersAndDecimalsInPlainDigits() {
        for (int round = 0; round < ROUNDS; round++) {
            long value = random.nextBoolean()
                    ? random.nextLong() >> random.nextInt(Long.SIZE)
                    : LongText.powerOfTen(random.nextInt(19)) - random.nextInt(2);
            int scale = random.nextInt(19);

            assertThat(printed(out -> DecimalText.printCompact(value, scale, out)))
                    .isEqualTo(BigDecimal.valueOf(value, scale).toPlainString());
        }
        assertThat(printed(out -> LongText.print(Long.MIN_VALUE, out))).isEqualTo("-9223372036854775808");
    }

    /** Java 17 itself prints 2.0E23 as 1.9999999999999998E23. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0",
                "-0.0",
                "1.0",
                "0.001",
                "9.99E-4",
                "9999999.999",
                "1.0E7",
                "2.0E23",
                "1.0E23",
                "NaN",
                "-Infinity"
            })
    void aDoublePrintsInItsShortestFormOnEveryJava(String text) {
        assertThat(printed(out -> DoubleText.print(DoubleText.parse(embedded(text)), out)))
                .isEqualTo(text);
    }

    @Test
    void printedFloatingPointReadsBackTheSame() {
        for (int round = 0; round < ROUNDS; round++) {
            double any = Double.longBitsToDouble(random.nextLong());
            float single = Float.intBitsToFloat(random.nextInt());
            double price = random.nextInt() / 1000.0;

            assertThat(Double.valueOf(printed(out -> DoubleText.print(any, out))))
                    .isEqualTo(Double.valueOf(any));
            assertThat(Float.valueOf(printed(out -> DoubleText.printFloat(single, out))))
                    .isEqualTo(Float.valueOf(single));
            assertThat(printed(out -> DoubleText.print(price, out))).isEqualTo(Double.toString(price));
        }
    }

    private String numeral() {
        String whole = digits();
        String fraction = whole.isEmpty() ? ".5" + digits() : pick(random, "", "." + digits());
        String exponent = pick(random, "e", "E-", "e+") + random.nextInt(25);
        return pick(random, "", "-", "+") + whole + fraction + pick(random, "", "", exponent);
    }

    /** Runs of a few digits make ties and carries likely. */
    private String digits() {
        String alphabet = pick(random, "0123456789", "09", "9", "045", "0");
        StringBuilder digits = new StringBuilder();
        random.ints(random.nextInt(random.nextBoolean() ? 6 : 24), 0, alphabet.length())
                .forEach(i -> digits.append(alphabet.charAt(i)));
        return digits.toString();
    }
}
