package dev.millrace.engine.task;

import dev.millrace.engine.operator.Outlet;
import dev.millrace.engine.operator.ShuffleSender;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameWriter;
import dev.millrace.engine.time.Ticks;
import dev.millrace.engine.time.Watermarks;
import java.util.ArrayList;
import java.util.List;

/** One task's end of one shuffle. No mark overtakes a row that it bears on. */
final class ShuffleOutput {
    private final FrameWriter frames;
    private final List<ShuffleSender> senders = new ArrayList<>();
    private final boolean needsTime;
    private final boolean needsTicks;

    private long sentWatermark = Watermarks.NONE;

    ShuffleOutput(JobPlan plan, String stage, ShuffleSender.Setup setup) {
        StatefulStage reader = (StatefulStage) plan.stage(stage);
        frames = setup.frames();
        for (int input = 0; input < reader.operator().inputs().size(); input++) {
            senders.add(Operators.sender(reader, input, setup));
        }
        // Processing time ends with the last watermark too.
        needsTime = plan.from(reader).stream()
                .map(StatefulStage::operator)
                .anyMatch(operator -> operator.usesEventTime() || operator.usesProcessingTime());
        needsTicks = Ticks.interval(plan, reader) != Ticks.NEVER;
    }

    Outlet rows(int input) {
        return senders.get(input);
    }

    /** Takes the watermark as sent, by an earlier owner of the task. */
    void resumeAt(long watermark) {
        sentWatermark = watermark;
    }

    /** Sends the watermark, moved or not, which also tells every partition that this task is not idle. */
    void sendWatermark(long watermark) {
        if (needsTime) {
            senders.forEach(ShuffleSender::flush);
            frames.broadcast(Frame.Kind.WATERMARK, watermark);
            sentWatermark = watermark;
        }
    }

    void flushRows() {
        senders.forEach(ShuffleSender::flush);
        frames.flush();
    }

    void sendIfMoved(long watermark) {
        if (watermark > sentWatermark) {
            sendWatermark(watermark);
        }
    }

    void sendTick() {
        if (needsTicks) {
            frames.broadcast(Frame.Kind.TICK, 0);
        }
    }

    /** Call right after a flush. */
    void sendIdle(long idleAfter) {
        if (needsTime) {
            frames.broadcast(Frame.Kind.IDLE, idleAfter);
        }
    }

    /** Call right after a flush. */
    void sendBarrier(long id, int senderCount) {
        frames.barrier(id, senderCount);
    }
}
