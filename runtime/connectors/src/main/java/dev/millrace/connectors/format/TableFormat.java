package dev.millrace.connectors.format;

import dev.millrace.crd.job.LookupTable;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Decodes the file of one lookup table. It belongs to one thread at a time. */
public final class TableFormat {
    private final LookupTable table;
    private final List<ColumnParser> columns;

    TableFormat(LookupTable table, List<ColumnParser> columns) {
        this.table = table;
        this.columns = columns;
    }

    /**
     * @param file in UTF-8, or in UTF-16 with a byte order mark
     * @throws BadRowException with the line, and the column if there is one
     */
    public void decode(byte[] file, RowConsumer rows) throws IOException {
        if (file.length == 0 && table.format() == LookupTable.FileFormat.JSON) {
            throw new BadRowException(
                    "line 1: the file is empty, as a failed export leaves it; for a table without rows, give it a blank line");
        }
        try (BOMInputStream bytes = BOMInputStream.builder()
                .setByteArray(file)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : StandardCharsets.UTF_8;
            checkEncoding(file, charset);
            BufferedReader text = new BufferedReader(new InputStreamReader(bytes, charset));
            switch (table.format()) {
                case CSV -> new CsvFile(table.csv(), columns).read(text, rows);
                case JSON -> readJsonLines(text, rows);
            }
        } catch (BadLineException e) {
            throw new BadRowException(String.valueOf(e.getMessage()));
        }
    }

    /** Comes first, since a reader fails a buffer ahead of the line that it is on. */
    private static void checkEncoding(byte[] file, Charset charset) {
        var decoder = charset.newDecoder();
        ByteBuffer bytes = ByteBuffer.wrap(file);
        CharBuffer text = CharBuffer.allocate(8192);
        long line = 1;
        CoderResult result;
        do {
            result = decoder.decode(bytes, text.clear(), true);
            line += text.flip().chars().filter(c -> c == '\n').count();
        } while (result.isOverflow());
        if (result.isError()) {
            throw new BadLineException(line, "the file is not " + charset + " text; save it as UTF-8");
        }
    }

    private void readJsonLines(BufferedReader text, RowConsumer rows) throws IOException {
        var decoder = new JsonDecoder(columns);
        Row row = new Row(columns.size());
        long number = 1;
        for (String line = text.readLine(); line != null; line = text.readLine(), number++) {
            if (line.isBlank()) {
                continue;
            }
            if (!line.stripLeading().startsWith("{") || line.strip().equals("{")) {
                throw new BadLineException(
                        number,
                        "the line is not a JSON object; put each row's object on one line, with no array around them, or set `format: csv`");
            }
            try {
                decoder.decode(line.getBytes(StandardCharsets.UTF_8), row);
                rows.accept(row);
            } catch (BadRowException e) {
                throw new BadLineException(number, e.getMessage());
            }
        }
    }
}
