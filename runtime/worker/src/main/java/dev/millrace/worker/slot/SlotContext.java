package dev.millrace.worker.slot;

import dev.millrace.connectors.kafka.SlotClient;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.plan.Surroundings;
import dev.millrace.engine.reject.Rejections;
import dev.millrace.engine.task.TaskContext;
import dev.millrace.engine.task.TaskOutput;
import java.util.function.IntSupplier;

/** What a slot hands to its partitions. */
record SlotContext(
        JobRuntime runtime,
        Stage stage,
        StageSignals signals,
        SlotClient client,
        Batch batch,
        RecentErrors recentErrors) {

    String topic() {
        return runtime.record().stage(stage.name()).topic();
    }

    String place(int partition, long offset) {
        return "topic " + topic() + ", partition " + partition + ", offset " + offset;
    }

    long now() {
        return runtime.clock().millis();
    }

    TaskContext task(
            int partition, long epoch, IntSupplier partitions, MemoryShares.Share memory, Rejections rejections) {
        return new TaskContext(
                runtime.plan(),
                partition,
                partitions,
                runtime.record().shufflePartitions(),
                epoch,
                runtime.codecs(),
                new PartitionOutput(batch, rejections),
                new Surroundings(runtime.clock(), runtime.tables()::rows),
                memory::bytes);
    }

    /** The slot's batch, with one partition's error budget. */
    private record PartitionOutput(Batch batch, Rejections rejections) implements TaskOutput {
        @Override
        public SinkWriter sink(String sink) {
            return batch.sink(sink);
        }

        @Override
        public ShuffleWriter shuffle(String stage) {
            return batch.shuffle(stage);
        }
    }
}
