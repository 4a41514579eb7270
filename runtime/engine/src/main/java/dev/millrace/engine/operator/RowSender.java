package dev.millrace.engine.operator;

import dev.millrace.engine.binary.RowCodec;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Keyed;
import dev.millrace.engine.plan.OperatorPlan;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameWriter;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Sends whole rows. An entry's value is the number of the operator's input, as a byte, and the fields after the key. */
public final class RowSender implements ShuffleSender {
    private final int input;
    private final FrameWriter frames;
    private final RowCodec codec;
    private final @Nullable Stragglers stragglers;
    private final ByteSink entry = new ByteSink(64);

    public RowSender(OperatorPlan reader, int input, FrameWriter frames, LongSupplier watermark) {
        Keyed rows = reader.inputs().get(input);
        this.input = input;
        this.frames = frames;
        codec = new RowCodec(rows, 0);
        stragglers = rows.time().isEvent() ? new Stragglers(reader, input, frames, watermark, null, time -> {}) : null;
    }

    @Override
    public void accept(Row row) {
        entry.setSize(0);
        codec.keys().write(row, entry);
        int keyLength = entry.size();
        if (stragglers != null) {
            stragglers.admit(row, entry);
        }
        entry.write(input);
        codec.values().write(row, entry);
        frames.add(Frame.Kind.ROWS, entry, keyLength, row.isRetraction());
    }
}
