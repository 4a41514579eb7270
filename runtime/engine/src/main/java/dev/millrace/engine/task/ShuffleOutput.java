package dev.millrace.engine.task;

import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.operator.AggregateSender;
import dev.millrace.engine.operator.ShuffleSender;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.Output;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameWriter;
import dev.millrace.engine.time.Watermarks;
import java.util.function.LongSupplier;

/** One task's end of one shuffle. No mark overtakes a row that it bears on. */
final class ShuffleOutput {
    private final FrameWriter frames;
    private final ShuffleSender sender;
    private final boolean needsTime;
    private long sentWatermark = Watermarks.NONE;

    ShuffleOutput(JobPlan plan, String stage, FrameWriter frames, LongSupplier budget) {
        StatefulStage reader = (StatefulStage) plan.stage(stage);
        this.frames = frames;
        this.sender = new AggregateSender(reader.operator(), frames, budget);
        this.needsTime = needsTime(plan, reader);
    }

    /** Whether the stage, or one after it, has windows. */
    static boolean needsTime(JobPlan plan, StatefulStage stage) {
        return stage.operator().window() != null
                || stage.outputs().stream()
                        .anyMatch(output -> output instanceof Output.ToShuffle next
                                && needsTime(plan, (StatefulStage) plan.stage(next.stage())));
    }

    RowConsumer rows() {
        return sender;
    }

    /** Takes the watermark as sent, by an earlier owner of the task. */
    void resumeAt(long watermark) {
        sentWatermark = watermark;
    }

    /** The lowest watermark that cannot wait for a flush. */
    long nextUrgent() {
        return sender.nextUrgent(sentWatermark);
    }

    /** Sends the watermark, moved or not, which also tells every partition that this task is not idle. */
    void sendWatermark(long watermark) {
        if (needsTime) {
            sender.release(watermark);
            frames.broadcast(Frame.Kind.WATERMARK, watermark);
            sentWatermark = watermark;
        }
    }

    void flush(long watermark) {
        sender.release(Watermarks.END);
        frames.flush();
        if (watermark > sentWatermark) {
            sendWatermark(watermark);
        }
    }

    /** Call right after a flush. */
    void sendIdle(long idleAfter) {
        if (needsTime) {
            frames.broadcast(Frame.Kind.IDLE, idleAfter);
        }
    }

    /** Call right after a flush. */
    void sendBarrier(long id, int senders) {
        frames.barrier(id, senders);
    }
}
