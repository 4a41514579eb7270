package dev.millrace.crd.spec;

import dev.millrace.crd.job.CheckpointSettings;
import dev.millrace.crd.job.CsvSettings;
import dev.millrace.crd.job.Location;
import dev.millrace.crd.job.LookupTable;
import java.util.List;

/** Reads {@code spec.tables}. */
final class LookupRules {
    private LookupRules() {}

    static List<LookupTable> tables(Setting list, Names names, CheckpointSettings.S3 home) {
        return list.items(0, Limits.TABLES).stream()
                .map(table -> table(table.block(TableSpec.class), names, home))
                .toList();
    }

    private static LookupTable table(Setting table, Names names, CheckpointSettings.S3 home) {
        String name = names.claim(table.get("name"), "table");
        Location location = table.oneOf("location", "configMap").equals("configMap")
                ? LocationRules.configMap(table)
                : LocationRules.location(table, home);
        LookupTable.FileFormat format =
                LookupTable.FileFormat.values()[table.get("format").choice("csv", "json")];
        if (format != LookupTable.FileFormat.CSV) {
            table.get("csv").refuseIfPresent("applies only to format: csv; remove it");
        }
        return new LookupTable(
                name,
                location,
                format,
                csv(table.get("csv").block(TableSpec.Csv.class)),
                table.get("refresh").optionalDuration("1s"),
                TableRules.columns(table.get("columns"), TableSpec.Column.class));
    }

    private static CsvSettings csv(Setting csv) {
        char delimiter = character(csv.get("delimiter"), CsvSettings.DEFAULT.delimiter());
        char quote = character(csv.get("quote"), CsvSettings.DEFAULT.quote());
        if (delimiter == quote) {
            csv.refuse("has the same delimiter and quote; make them differ");
        }
        Setting nullValue = csv.get("nullValue");
        return new CsvSettings(
                delimiter,
                quote,
                nullValue.anyText(),
                ".,".charAt(csv.get("decimalSeparator").choice(".", ",")));
    }

    private static char character(Setting setting, char fallback) {
        String text = setting.anyText();
        if (text.length() == 1 && "\r\n".indexOf(text.charAt(0)) < 0) {
            return text.charAt(0);
        }
        setting.refuseIfPresent("must be one character, and no line break; a tab is written \"\\t\", in double quotes");
        return fallback;
    }
}
