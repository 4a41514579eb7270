package dev.millrace.crd.spec;

import dev.millrace.crd.job.Format;
import dev.millrace.crd.job.Sink;
import dev.millrace.crd.job.Source;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads {@code spec.sources} and {@code spec.sinks}. */
final class TableRules {
    private TableRules() {}

    static List<Source> sources(Setting list, Names names) {
        return list.required("at least one source").items(1, Limits.SOURCES).stream()
                .map(source -> source(source.block(SourceSpec.class), names))
                .toList();
    }

    static List<Sink> sinks(Setting list, Names names, List<Source> sources) {
        return list.required("at least one sink").items(1, Limits.SINKS).stream()
                .map(sink -> sink(sink.block(SinkSpec.class), names, sources))
                .toList();
    }

    /** @param entry the record that says which fields a column may have here */
    static List<Source.Column> columns(Setting list, Class<? extends Record> entry) {
        Set<String> names = new HashSet<>();
        return list.required("at least one column, as {name: id, type: BIGINT}").items(1, Limits.COLUMNS).stream()
                .map(column -> column(column.block(entry), names))
                .toList();
    }

    static List<String> columnNames(Setting list, int min) {
        Set<String> names = new HashSet<>();
        return list.items(min, Limits.COLUMNS).stream()
                .map(column -> unique(column, names))
                .toList();
    }

    private static Source source(Setting source, Names names) {
        String name = names.claim(source.get("name"), "source");
        String topic = topic(source.get("topic"));
        List<Source.Column> columns = columns(source.get("columns"), SourceSpec.Column.class);
        Setting watermark = source.get("watermark").block(SourceSpec.Watermark.class);
        Setting end = source.get("endingOffsets");
        Setting group = source.get("consumerGroup");
        return new Source(
                name,
                topic,
                format(source.get("format")),
                OffsetRules.read(source.get("startingOffsets"), ""),
                end.present() ? OffsetRules.read(end, "") : null,
                group.present() ? group.matching(Syntax.GROUP, "up to 249 characters, on one line") : null,
                source.get("maxPartitions").optionalCount(Limits.PARTITIONS),
                source.get("maxRecordsPerSecond").optionalCount(Limits.RECORDS_PER_SECOND),
                columns,
                watermark.present() ? watermark(watermark, columns) : null);
    }

    private static Source.Column column(Setting column, Set<String> names) {
        Setting unit = column.get("unit");
        Setting pattern = column.get("pattern");
        Setting from = column.get("from");
        from.choice("proctime");
        if (from.json().asText().equals("proctime")) {
            unit.refuseIfPresent("does not apply to the time of processing; remove it");
            pattern.refuseIfPresent("does not apply to the time of processing; remove it");
        }
        return new Source.Column(
                unique(column.get("name").required("the column's name"), names),
                column.get("type")
                        .required("a SQL type, such as STRING or BIGINT")
                        .text(),
                unit.present() ? Source.Unit.values()[unit.choice("seconds", "millis", "micros", "nanos")] : null,
                pattern.present() ? pattern.text() : null,
                from.present());
    }

    private static Source.Watermark watermark(Setting watermark, List<Source.Column> declared) {
        List<String> columns = declared.stream().map(Source.Column::name).toList();
        String column = watermark
                .get("column")
                .required("the TIMESTAMP column that holds the event time")
                .text();
        if (!columns.isEmpty() && !columns.contains(column)) {
            watermark
                    .get("column")
                    .refuse("the source has no column " + Faults.quote(column) + "; "
                            + Spelling.advice(column, columns));
        }
        if (declared.stream().anyMatch(other -> other.proctime() && other.name().equals(column))) {
            watermark
                    .get("column")
                    .refuse(
                            Faults.quote(column)
                                    + " is the time of processing, which needs no watermark; name an event time, or remove the watermark");
        }
        Setting idleAfter = watermark.get("idleAfter");
        return new Source.Watermark(
                column,
                watermark
                        .get("delay")
                        .required("how far out of order rows may arrive, such as 5s")
                        .duration("0s", "36500d", "0s"),
                idleAfter.json().asText().equals("never") ? null : idleAfter.duration("1ms", "36500d", "30s"),
                watermark.get("maxFutureSkew").duration("0s", "36500d", "1h"));
    }

    private static Sink sink(Setting sink, Names names, List<Source> sources) {
        String name = names.claim(sink.get("name"), "sink");
        String topic = topic(sink.get("topic"));
        for (Source source : sources) {
            if (source.topic().equals(topic)) {
                sink.get("topic")
                        .refuse(
                                "source " + Faults.quote(source.name()) + " reads " + Faults.quote(topic)
                                        + " too, so the job would consume its own output; write to another topic, or read it in a second job");
            }
        }
        List<String> key = columnNames(sink.get("key"), 0);
        Format keyFormat = format(sink.get("keyFormat"));
        if (keyFormat == Format.TEXT && key.size() > 1) {
            sink.get("keyFormat").refuse("text holds one column, but the key has " + key.size() + "; use json");
        }
        return new Sink(
                name,
                topic,
                format(sink.get("format")),
                key,
                keyFormat,
                sink.get("sql").required("a SELECT statement").text(Limits.SQL_LENGTH));
    }

    static String unique(Setting setting, Set<String> taken) {
        String name = setting.text(Limits.COLUMN_NAME_LENGTH);
        if (!taken.add(name)) {
            setting.refuse(Faults.quote(name) + " is in this list already; give each name once");
        }
        return name;
    }

    static String topic(Setting setting) {
        String topic =
                setting.required("a Kafka topic").matching(Syntax.TOPIC, "up to 249 letters, digits, ., _ and -");
        if (topic.equals(".") || topic.equals("..")) {
            setting.refuse("Kafka does not allow a topic named " + Faults.quote(topic) + "; use another name");
        }
        return topic;
    }

    private static Format format(Setting format) {
        return Format.values()[format.choice("json", "text")];
    }
}
