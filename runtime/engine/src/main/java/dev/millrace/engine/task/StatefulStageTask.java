package dev.millrace.engine.task;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.operator.GroupAggregate;
import dev.millrace.engine.operator.Operator;
import dev.millrace.engine.operator.WindowAggregate;
import dev.millrace.engine.plan.Output;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.state.StateStores;
import dev.millrace.engine.time.InputProgress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Feeds a shuffle's frames to the stage's operator, and passes time and barriers on once the operator has caught up. */
final class StatefulStageTask implements StatefulTask {
    private final InputProgress inputs;
    private final StageOutputs outputs;
    private final Operator operator;
    private final IntSupplier partitions;
    private final boolean needsTime;
    private long steps;
    private boolean pending;

    StatefulStageTask(StatefulStage stage, TaskContext context, StateStores stores, Path folder) {
        LongSupplier heap = context.cacheBytes();
        boolean combines = stage.outputs().stream().anyMatch(Output.ToShuffle.class::isInstance);
        LongSupplier cacheBytes = combines ? () -> heap.getAsLong() / 4 * 3 : heap;
        inputs = new InputProgress(stage.upstream());
        outputs = new StageOutputs(stage, context, inputs::clock, () -> heap.getAsLong() / 4);
        operator = stage.operator().window() == null
                ? new GroupAggregate(stage.operator(), stores, folder, cacheBytes, outputs.pipeline())
                : new WindowAggregate(stage.operator(), stores, folder, cacheBytes, outputs.pipeline());
        partitions = context.partitions();
        needsTime = ShuffleOutput.needsTime(context.plan(), stage);
    }

    @Override
    public void process(byte[] bytes) {
        if (pending) {
            throw new IllegalStateException("a frame came before the last one's steps were done");
        }
        Frame frame = Frame.parse(bytes);
        long watermarkBefore = inputs.watermark();
        inputs.observe(frame);
        if (frame.kind() == Frame.Kind.ROWS || frame.kind() == Frame.Kind.PARTIALS) {
            operator.process(frame, watermarkBefore);
        }
        if (outputs.isIdle() && !inputs.allIdle()) {
            outputs.announce();
        }
        settle();
    }

    @Override
    public boolean hasPendingSteps() {
        return pending;
    }

    @Override
    public void step() {
        if (!pending) {
            throw new IllegalStateException("no step is pending");
        }
        operator.step();
        steps++;
        settle();
    }

    /** Marks go on only behind all the results that they caused. */
    private void settle() {
        pending = operator.hasWork(inputs.watermark());
        if (pending) {
            return;
        }
        outputs.advance(inputs.watermark());
        if (inputs.allIdle() && !outputs.isIdle()) {
            outputs.markIdle(inputs.idleAfter());
        }
        if (inputs.isBarrierDue()) {
            operator.flush();
            outputs.barrier(inputs.passBarrier(), partitions.getAsInt());
            if (inputs.allIdle()) {
                outputs.markIdle(inputs.idleAfter());
            }
        }
    }

    @Override
    public void flush() {
        operator.flush();
        outputs.flush();
    }

    @Override
    public void setMuted(boolean muted) {
        // What is held back belongs to the time before the switch: it is written, or else dropped.
        flush();
        operator.setMuted(muted);
        outputs.setMuted(muted);
    }

    @Override
    public TaskFacts facts() {
        return new TaskFacts(
                inputs.watermark(), inputs.allIdle(), inputs.passedBarrier(), steps, operator.lateRows(), 0, 0);
    }

    @Override
    public @Nullable String watermarkHolder() {
        return needsTime ? inputs.holder() : null;
    }

    @Override
    public void snapshot(Path folder) throws IOException {
        ByteSink facts = FactsFile.newContent();
        Binary.writeLong(facts, steps);
        Binary.writeLong(facts, outputs.watermark());
        Binary.writeBoolean(facts, outputs.isIdle());
        inputs.write(facts);
        operator.snapshot(folder, facts);
        FactsFile.write(folder, facts);
    }

    void restore(BinaryReader facts) {
        steps = facts.readLong();
        outputs.resumeAt(facts.readLong(), facts.readBoolean());
        inputs.read(facts);
        operator.restore(facts);
        pending = operator.hasWork(inputs.watermark());
    }

    @Override
    public void close() {
        operator.close();
    }
}
