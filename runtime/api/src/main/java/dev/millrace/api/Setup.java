package dev.millrace.api;

import java.time.Duration;
import java.util.Map;

/**
 * What a processor is given to open with. State is declared here, once for each name, and its handles then always refer to
 * the key of the current call.
 *
 * <p>State holds {@code Boolean}, {@code Byte}, {@code Short}, {@code Integer}, {@code Long}, {@code Float}, {@code
 * Double}, {@code BigDecimal}, {@code String}, {@code byte[]}, {@code LocalDate}, {@code LocalTime}, {@code Instant},
 * {@link Row}, enums, and records whose components are these, or lists or maps of them. Values are copied in and out, so a
 * change to one counts only once it is written again.
 *
 * <p>A value, a list's element or a map's entry goes when its TTL has passed since it was written, in processing time.
 * State that is declared without a TTL has the step's, if there is one.
 */
public interface Setup {
    /** The step's {@code config}. */
    Map<String, String> config();

    <T> ValueState<T> valueState(String name, Class<T> type);

    <T> ValueState<T> valueState(String name, Class<T> type, Duration ttl);

    <T> ListState<T> listState(String name, Class<T> type);

    <T> ListState<T> listState(String name, Class<T> type, Duration ttl);

    <K, V> MapState<K, V> mapState(String name, Class<K> keyType, Class<V> valueType);

    <K, V> MapState<K, V> mapState(String name, Class<K> keyType, Class<V> valueType, Duration ttl);
}
