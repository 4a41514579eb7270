package dev.millrace.crd.job;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file that the SQL joins as a table. Every worker holds all of it.
 *
 * @param refresh the time between readings; null if a worker reads it only when it starts
 */
public record LookupTable(
        String name,
        Location location,
        FileFormat format,
        CsvSettings csv,
        @Nullable Duration refresh,
        List<Source.Column> columns) {
    public LookupTable at(Location other) {
        return new LookupTable(name, other, format, csv, refresh, columns);
    }

    /** How the file is written. */
    public enum FileFormat {
        /** With a header row. */
        CSV,
        /** An object per line. */
        JSON
    }
}
