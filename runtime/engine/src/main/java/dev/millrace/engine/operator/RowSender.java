package dev.millrace.engine.operator;

import dev.millrace.api.Setup;
import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.RowCodec;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Keyed;
import dev.millrace.engine.plan.OperatorPlan;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameWriter;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends whole rows. An entry's value is the number of the operator's input, as a byte, and the fields after the key. If
 * that byte has its top bit set, the size and the JSON of the source's row come between the two.
 */
public final class RowSender implements ShuffleSender {
    private static final int WITH_SOURCE_ROW = 0x80;
    private static final int MAX_SIZE_BYTES = 5;

    private final int input;
    private final FrameWriter frames;
    private final Supplier<byte[]> sourceRow;
    private final RowCodec codec;
    private final @Nullable Stragglers stragglers;
    private final @Nullable Contenders contenders;
    private final Draft own = new Draft();

    public RowSender(StatefulStage stage, int input, Setup setup) {
        OperatorPlan reader = stage.operator();
        contenders = setup.combines() ? Contenders.of(stage, setup.budget()) : null;
        Keyed rows = reader.inputs().get(input);
        this.input = input;
        frames = setup.frames();
        sourceRow = setup.sourceRow();
        codec = new RowCodec(rows, 0);
        stragglers = rows.time().isEvent()
                ? new Stragglers(reader, input, frames, setup.watermark(), null, time -> {})
                : null;
    }

    /** Which input the value at the offset is for. */
    public static int inputOf(byte[] frame, int valueOffset) {
        return frame[valueOffset] & (WITH_SOURCE_ROW - 1);
    }

    /** Where the fields of the value at the offset begin. */
    public static int fieldsOffset(byte[] frame, int valueOffset) {
        if ((frame[valueOffset] & WITH_SOURCE_ROW) == 0) {
            return valueOffset + 1;
        }
        BinaryReader in = new BinaryReader().wrap(frame, valueOffset + 1);
        int size = in.readSize();
        return in.position() + size;
    }

    /** Empty if the value at the offset has none. */
    static byte[] sourceRowOf(byte[] frame, int valueOffset) {
        if ((frame[valueOffset] & WITH_SOURCE_ROW) == 0) {
            return new byte[0];
        }
        BinaryReader in = new BinaryReader().wrap(frame, valueOffset + 1);
        int size = in.readSize();
        return Arrays.copyOfRange(frame, in.position(), in.position() + size);
    }

    @Override
    public void accept(Row row) {
        own.entry.setSize(0);
        draft(row, own);
        send(own, row.isRetraction());
    }

    @Override
    public int draft(Row row, Draft into) {
        ByteSink entry = into.entry;
        codec.keys().write(row, entry);
        into.keyLength = entry.size();
        entry.write(input);
        codec.values().write(row, entry);
        frames.requireFit(entry.size());
        into.standing = contenders == null ? 0 : contenders.standingOf(row);
        if (stragglers != null) {
            into.behind = stragglers.isBehind(stragglers.timeOf(row));
            if (into.behind) {
                attach(sourceRow.get(), row, into);
            }
        }
        return entry.size();
    }

    private void attach(byte[] json, Row row, Draft into) {
        ByteSink entry = into.entry;
        if (json.length > 0 && frames.fits(entry.size() + MAX_SIZE_BYTES + json.length)) {
            entry.setSize(into.keyLength);
            entry.write(input | WITH_SOURCE_ROW);
            Binary.writeSize(entry, json.length);
            entry.write(json);
            codec.values().write(row, entry);
        }
    }

    @Override
    public void write(Draft draft) {
        send(draft, draft.isRetraction());
    }

    private void send(Draft draft, boolean retraction) {
        if (stragglers != null && draft.behind) {
            stragglers.announce(draft.entry, draft.keyLength);
        } else if (contenders != null && !contenders.admit(draft.entry.array(), draft.keyLength, draft.standing)) {
            return;
        }
        frames.add(Frame.Kind.ROWS, draft.entry, draft.keyLength, retraction);
    }

    @Override
    public void flush() {
        if (contenders != null) {
            contenders.forget();
        }
    }
}
