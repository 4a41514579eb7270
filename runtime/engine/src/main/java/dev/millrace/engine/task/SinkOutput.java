package dev.millrace.engine.task;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
            retracted.add(wrap(key));
            return;
        }
        if (!retracted.isEmpty()) {
            retracted.remove(wrap(key));
        }
        writer.write(key, encoder.value(row));
    }

    private static ByteBuffer wrap(byte @Nullable [] key) {
        if (key == null) {
            throw new BadRowException(
                    "the sink's key is NULL, so its row could never be deleted; use COALESCE, or keyFormat: json");
        }
        return ByteBuffer.wrap(key);
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each wraps a whole array.
    void flush() {
        retracted.forEach(key -> writer.write(key.array(), null));
        retracted.clear();
    }
}
