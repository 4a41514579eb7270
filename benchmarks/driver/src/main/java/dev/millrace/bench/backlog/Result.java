package dev.millrace.bench.backlog;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.bench.driver.Run;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.io.IOException;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A row count and an order-independent checksum of a query's output: of every row, or if the records have keys, of each
 * key's last. It does not depend on how an engine spells a number or a timestamp.
 */
final class Result implements Run.Reader {
    private static final int SECONDS_END = "2026-01-01 00:00:00".length();

    private final Long2LongOpenHashMap latest = new Long2LongOpenHashMap();
    private final String totalled;
    private long written;
    private long rows;
    private long checksum;
    private long total;

    /** @param totalled the column to add up, or "" */
    Result(String totalled) {
        this.totalled = totalled;
    }

    @Override
    public void accept(ConsumerRecord<byte[], byte[]> record) throws IOException {
        written++;
        long row = record.value() == null ? 0 : hash(record.value());
        long replaced = record.key() == null ? 0 : latest.put(hash(record.key()), row);
        rows += (row == 0 ? 0 : 1) - (replaced == 0 ? 0 : 1);
        checksum += row - replaced;
    }

    long written() {
        return written;
    }

    long rows() {
        return rows;
    }

    String checksum() {
        return Long.toHexString(checksum);
    }

    long total() {
        return total;
    }

    /** Of a flat JSON object. Never zero, which stands for no row. */
    private long hash(byte[] json) throws IOException {
        long hash = 1;
        try (JsonParser parser = Run.JSON.createParser(json)) {
            Run.require(parser.nextToken() == JsonToken.START_OBJECT, "wrong output: not a JSON object");
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                String value = switch (parser.nextToken()) {
                    case VALUE_NUMBER_FLOAT ->
                        parser.getDecimalValue().stripTrailingZeros().toPlainString();
                    case VALUE_STRING -> '"' + normalised(parser.getText());
                    default -> parser.getText();
                };
                if (name.equals(totalled)) {
                    total += Long.parseLong(value);
                }
                hash = mix(mix(hash, name), value);
            }
        }
        return hash == 0 ? 1 : hash;
    }

    /** Flink writes {@code 2026-01-01 00:00:00.5} where Millrace writes {@code 2026-01-01T00:00:00.500Z}. */
    private static String normalised(String text) {
        if (text.length() < SECONDS_END || text.charAt(4) != '-' || text.charAt(7) != '-' || text.charAt(13) != ':') {
            return text;
        }
        int end = text.length();
        while (end > SECONDS_END && "Z0.".indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return text.substring(0, end).replace('T', ' ');
    }

    private static long mix(long seed, String text) {
        long hash = seed + text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = (hash + text.charAt(i)) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        return hash;
    }
}
