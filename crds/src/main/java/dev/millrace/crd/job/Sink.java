package dev.millrace.crd.job;

import java.util.List;

/**
 * A query and the topic that receives its rows.
 *
 * @param key the key's columns; empty for records without a key
 */
public record Sink(String name, String topic, Format format, List<String> key, Format keyFormat, String sql) {}
