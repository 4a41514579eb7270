package dev.millrace.connectors.format;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.millrace.crd.job.CsvSettings;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.DataType.Kind;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.data.Slice;
import java.io.IOException;
import java.io.Reader;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One reading of a CSV file whose first row names the columns. Rows with nothing in them are skipped. */
final class CsvFile {
    private static final List<Character> USUAL_DELIMITERS = List.of(',', ';', '\t', '|');

    private static final Set<String> USUAL_NULLS = Set.of("NA", "N/A", "#N/A", "NULL", "NAN", "NONE", "-", "\\N");

    private final CsvSettings settings;
    private final List<ColumnParser> columns;

    /** Where the record that is being read begins, if no blank line comes before it. */
    private long nextLine = 1;

    CsvFile(CsvSettings settings, List<ColumnParser> columns) {
        this.settings = settings;
        this.columns = columns;
    }

    void read(Reader text, RowConsumer rows) throws IOException {
        try (CsvReader<CsvRecord> reader = CsvReader.builder()
                .fieldSeparator(settings.delimiter())
                .quoteCharacter(settings.quote())
                .skipEmptyLines(false)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .ofCsvRecord(text)) {
            Iterator<CsvRecord> records = reader.iterator();
            CsvRecord header = next(records);
            if (header == null) {
                throw new BadLineException(1, "the file is empty; give it a header row that names the columns");
            }
            readRows(header, records, rows);
        } catch (CsvParseException e) {
            // The library's message quotes the file.
            throw new BadLineException(
                    nextLine,
                    "the row is not CSV: a quote is not closed, text follows a closing quote, or the row is too long. Double a quote inside a quoted field, and check csv.delimiter and csv.quote");
        }
    }

    private @Nullable CsvRecord next(Iterator<CsvRecord> records) {
        while (records.hasNext()) {
            CsvRecord record = records.next();
            nextLine = record.getStartingLineNumber()
                    + 1
                    + record.getFields().stream()
                            .mapToLong(field ->
                                    field.chars().filter(c -> c == '\n').count())
                            .sum();
            if (!record.getFields().stream().allMatch(String::isBlank)) {
                return record;
            }
        }
        return null;
    }

    private void readRows(CsvRecord header, Iterator<CsvRecord> records, RowConsumer rows) {
        int[] positions = columns.stream()
                .mapToInt(column -> position(column.name(), header))
                .toArray();
        // Spaces are data, unless the header shows that they are layout.
        boolean padded = header.getFields().stream().anyMatch(name -> !name.equals(name.strip()));
        Row row = new Row(columns.size());
        for (CsvRecord record = next(records); record != null; record = next(records)) {
            try {
                if (record.getFieldCount() != header.getFieldCount()) {
                    throw new BadRowException("the header has " + header.getFieldCount() + " fields, and this row has "
                            + record.getFieldCount()
                            + "; give every row all of them, and put a field that holds the delimiter in quotes");
                }
                for (int i = 0; i < positions.length; i++) {
                    String field = record.getField(positions[i]);
                    parse(columns.get(i), padded ? field.strip() : field, row);
                }
                rows.accept(row);
            } catch (BadRowException e) {
                throw new BadLineException(record.getStartingLineNumber(), e.getMessage());
            }
        }
    }

    private int position(String column, CsvRecord header) {
        List<Integer> found = positions(header, column::equals);
        if (found.isEmpty()) {
            found = positions(header, column::equalsIgnoreCase);
        }
        if (found.size() != 1) {
            throw new BadLineException(
                    header.getStartingLineNumber(),
                    found.isEmpty()
                            ? "the header has no column `" + column + "`; " + headerAdvice(header)
                            : "the header has column `" + column + "` " + found.size() + " times; rename all but one");
        }
        return found.get(0);
    }

    private static List<Integer> positions(CsvRecord header, Predicate<String> wanted) {
        return IntStream.range(0, header.getFieldCount())
                .filter(i -> wanted.test(header.getField(i).strip()))
                .boxed()
                .toList();
    }

    /** It lists none of the names that were found, since a file without a header has data there. */
    private String headerAdvice(CsvRecord header) {
        String first = header.getField(0);
        if (first.indexOf(0) >= 0) {
            return "the file is binary, or UTF-16 without a byte order mark. Save it as UTF-8";
        }
        if (first.startsWith("{")) {
            return "the file looks like JSON. Set `format: json`";
        }
        if (first.startsWith("sep=")) {
            return "remove the sep= line, and set csv.delimiter";
        }
        for (char other : USUAL_DELIMITERS) {
            if (header.getFieldCount() == 1 && other != settings.delimiter() && first.indexOf(other) >= 0) {
                return "if its fields are separated by \"" + (other == '\t' ? "\\t" : other)
                        + "\", set csv.delimiter to that";
            }
        }
        return "the first row must name every column of the table, with no title or comment above it";
    }

    private void parse(ColumnParser column, String field, Row into) {
        Kind kind = column.type().kind();
        String text = kind == Kind.STRING ? field : field.strip();
        if (text.isEmpty() || text.equals(settings.nullValue())) {
            into.setNull(column.field());
        } else {
            boolean fraction = kind == Kind.DECIMAL || kind == Kind.FLOAT || kind == Kind.DOUBLE;
            try {
                column.parseText(Slice.of(fraction ? withPoint(column, text) : text), into);
            } catch (BadRowException e) {
                throw USUAL_NULLS.contains(text.toUpperCase(Locale.ROOT))
                        ? failure(
                                column,
                                "the field looks like a mark for a missing value; leave it empty, or set csv.nullValue to it")
                        : e;
            }
        }
    }

    /** The other mark may group thousands, which cannot be told from a fraction. */
    private String withPoint(ColumnParser column, String number) {
        char other = settings.decimalSeparator() == '.' ? ',' : '.';
        if (number.indexOf(other) >= 0) {
            throw failure(
                    column,
                    "the number has a \"" + other
                            + "\"; if that begins the fraction, set csv.decimalSeparator to it, and if it groups thousands, remove it");
        }
        return number.replace(',', '.');
    }

    private static BadRowException failure(ColumnParser column, String cause) {
        return new BadRowException("column `" + column.name() + "` (" + column.type() + "): " + cause);
    }
}
