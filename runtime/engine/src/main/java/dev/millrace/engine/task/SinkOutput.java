package dev.millrace.engine.task;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * One task's end of one sink. A retraction waits for the end of the batch: by then a row of the same key has usually
 * followed, and no tombstone is needed.
 */
final class SinkOutput implements RowConsumer {
    private final Codecs.Encoder encoder;
    private final TaskOutput.SinkWriter writer;
    private final Set<ByteBuffer> retracted = new LinkedHashSet<>();

    SinkOutput(Codecs.Encoder encoder, TaskOutput.SinkWriter writer) {
        this.encoder = encoder;
        this.writer = writer;
    }

    @Override
    public void accept(Row row) {
        byte[] key = encoder.key(row);
        if (row.isRetraction()) {
            if (key == null) {
                throw new BadRowException(
                        "the sink's key is NULL, so its row cannot be replaced or deleted; use COALESCE, or keyFormat: json");
            }
            retracted.add(ByteBuffer.wrap(key));
            return;
        }
        if (key != null && !retracted.isEmpty()) {
            retracted.remove(ByteBuffer.wrap(key));
        }
        writer.write(key, encoder.value(row));
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each wraps a whole array.
    void flush() {
        retracted.forEach(key -> writer.write(key.array(), null));
        retracted.clear();
    }
}
