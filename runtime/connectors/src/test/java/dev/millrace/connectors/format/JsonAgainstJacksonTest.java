package dev.millrace.connectors.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.engine.data.BadRowException;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** One decoder reads each seeded series, so that what it learnt from earlier records is tested too. */
class JsonAgainstJacksonTest {
    private static final int ROUNDS = 4_000;
    private static final ObjectMapper JACKSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final RandomJson records = new RandomJson(1);
    private final Table.Spec spec = Table.with(RandomJson.COLUMNS.toArray(String[]::new));

    @Test
    void aCopiedRecordHoldsTheValuesThatJacksonFindsInTheOriginal() throws IOException {
        Table table = spec.open();
        for (int round = 0; round < ROUNDS; round++) {
            byte[] record = records.record();

            assertThat(values(table.encoder().value(table.read(record))))
                    .as(() -> new String(record, UTF_8))
                    .isEqualTo(values(record));
        }
    }

    @Test
    void skippingAcceptsADamagedRecordExactlyWhenJacksonDoes() {
        Table table = spec.decoding().open();
        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] record = records.record();
            table.read(record);
            for (int copy = 0; copy < 4; copy++) {
                byte[] damaged = records.damage(record);
                boolean accepted = refusal(table, damaged).isEmpty();

                assertThat(accepted).as(() -> new String(damaged, UTF_8)).isEqualTo(isWellFormed(damaged));
                refused += accepted ? 0 : 1;
            }
        }
        assertThat(refused).as("both outcomes are common").isBetween(ROUNDS, 4 * ROUNDS - ROUNDS / 4);
    }

    @Test
    void readingADamagedRecordGivesJacksonsValuesOrBlamesAColumnOrTheSyntax() throws IOException {
        Table table = spec.open();
        for (int round = 0; round < 2 * ROUNDS; round++) {
            byte[] record = records.record();
            table.read(record);
            byte[] damaged = records.damage(record);
            String refusal = refusal(table, damaged);

            if (!isWellFormed(damaged)) {
                assertThat(refusal).as(() -> new String(damaged, UTF_8)).isNotEmpty();
            } else if (refusal.isEmpty()) {
                assertThat(values(table.encoder().value(table.row())))
                        .as(() -> new String(damaged, UTF_8))
                        .isEqualTo(values(damaged));
            } else {
                assertThat(refusal).as(() -> new String(damaged, UTF_8)).startsWith("column ");
            }
        }
    }

    @Test
    void textIsAcceptedExactlyWhenTheJdkCanDecodeIt() {
        Table table = Table.with("line STRING").source("format", "text").open();
        int[] edges = {
            0x00, 0x41, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4,
            0xf5, 0xff
        };
        Random random = new Random(1);
        for (int round = 0; round < 5 * ROUNDS; round++) {
            byte[] text = new byte[random.nextInt(1, 14)];
            for (int at = random.nextInt(text.length), count = random.nextInt(1, 5);
                    count > 0 && at < text.length;
                    count--) {
                text[at++] = (byte) edges[random.nextInt(edges.length)];
            }

            assertThat(refusal(table, text).isEmpty())
                    .as(() -> Arrays.toString(text))
                    .isEqualTo(isUtf8(text));
        }
    }

    /** Empty if the record is accepted. */
    private static String refusal(Table table, byte[] record) {
        try {
            table.read(record);
            return "";
        } catch (BadRowException e) {
            return e.getMessage();
        }
    }

    /** Jackson's own reading of bytes lets overlong forms and encoded surrogates through, so the JDK judges those. */
    private static boolean isWellFormed(byte[] record) {
        try (JsonParser parser = JACKSON.createParser(new String(record, UTF_8))) {
            return isUtf8(record)
                    && parser.nextToken() == JsonToken.START_OBJECT
                    && parser.skipChildren().nextToken() == null;
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean isUtf8(byte[] bytes) {
        try {
            UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    private static List<String> values(byte[] record) throws IOException {
        JsonNode object = JACKSON.readTree(new String(record, UTF_8));
        return RandomJson.COLUMNS.stream()
                .map(column -> column.split(" "))
                .map(column -> object.hasNonNull(column[0]) ? value(object.get(column[0]), column[1]) : null)
                .toList();
    }

    private static String value(JsonNode value, String type) {
        return switch (type) {
            // Only a half of a surrogate pair is a code point in this range.
            case "STRING" -> value.asText().replaceAll("[\\x{d800}-\\x{dfff}]", "\ufffd");
            case "DOUBLE" -> Double.toString(value.doubleValue());
            default -> value.decimalValue().setScale(3, RoundingMode.HALF_UP).toPlainString();
        };
    }
}
