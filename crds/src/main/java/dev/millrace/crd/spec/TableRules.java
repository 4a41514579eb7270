package dev.millrace.crd.spec;

import dev.millrace.crd.job.Format;
import dev.millrace.crd.job.Sink;
import dev.millrace.crd.job.Source;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Reads {@code spec.sources} and {@code spec.sinks}. */
final class TableRules {
    private TableRules() {}

    static List<Source> sources(Setting list) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return list.required("at least one source").items(1, Limits.SOURCES).stream()
                .map(source -> source(source.block(SourceSpec.class), names))
                .toList();
    }

    static List<Sink> sinks(Setting list, List<Source> sources) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return list.required("at least one sink").items(1, Limits.SINKS).stream()
                .map(sink -> sink(sink.block(SinkSpec.class), names, sources))
                .toList();
    }

    private static Source source(Setting source, Set<String> names) {
        String name = name(source.get("name"), names);
        String topic = topic(source.get("topic"));
        Set<String> columnNames = new LinkedHashSet<>();
        List<Source.Column> columns = source
                .get("columns")
                .required("at least one column, as {name: id, type: BIGINT}")
                .items(1, Limits.COLUMNS)
                .stream()
                .map(column -> column(column.block(SourceSpec.Column.class), columnNames))
                .toList();
        Setting watermark = source.get("watermark").block(SourceSpec.Watermark.class);
        return new Source(
                name,
                topic,
                format(source.get("format")),
                Source.StartingOffsets.values()[source.get("startingOffsets").choice("earliest", "latest")],
                source.get("maxPartitions").optionalCount(Limits.PARTITIONS),
                columns,
                watermark.present() ? watermark(watermark, columnNames) : null);
    }

    private static Source.Column column(Setting column, Set<String> names) {
        Setting unit = column.get("unit");
        Setting pattern = column.get("pattern");
        return new Source.Column(
                unique(column.get("name").required("the column's name"), names),
                column.get("type")
                        .required("a SQL type, such as STRING or BIGINT")
                        .text(),
                unit.present() ? Source.Unit.values()[unit.choice("seconds", "millis", "micros", "nanos")] : null,
                pattern.present() ? pattern.text() : null);
    }

    private static Source.Watermark watermark(Setting watermark, Set<String> columns) {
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

    private static Sink sink(Setting sink, Set<String> names, List<Source> sources) {
        String name = name(sink.get("name"), names);
        String topic = topic(sink.get("topic"));
        for (Source source : sources) {
            if (source.topic().equals(topic)) {
                sink.get("topic")
                        .refuse(
                                "source " + Faults.quote(source.name()) + " reads " + Faults.quote(topic)
                                        + " too, so the job would consume its own output; write to another topic, or read it in a second job");
            }
        }
        Set<String> keyNames = new HashSet<>();
        List<String> key = sink.get("key").items(0, Limits.COLUMNS).stream()
                .map(column -> unique(column, keyNames))
                .toList();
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

    /** Names that differ only in case count as the same, since they name folders, which some file systems would merge. */
    private static String name(Setting name, Set<String> taken) {
        name.required("a name")
                .matching(Syntax.NAME, "up to 63 letters, digits, _ and -, beginning with a letter or _");
        return unique(name, taken);
    }

    private static String unique(Setting setting, Set<String> taken) {
        String name = setting.text(Limits.COLUMN_NAME_LENGTH);
        if (!taken.add(name)) {
            setting.refuse(Faults.quote(name) + " is in this list already; give each name once");
        }
        return name;
    }

    private static String topic(Setting setting) {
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
