package dev.millrace.crd.job;

/**
 * A dialect of CSV.
 *
 * @param nullValue a field that means NULL, as an empty one always does
 */
public record CsvSettings(char delimiter, char quote, String nullValue, char decimalSeparator) {
    public static final CsvSettings DEFAULT = new CsvSettings(',', '"', "", '.');
}
