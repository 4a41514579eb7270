package dev.millrace.engine.task;

import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.Surroundings;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/**
 * A task's place in the job.
 *
 * @param partitions how many partitions the task's stage has now; it can grow
 * @param epoch counts the task's owners
 * @param cacheBytes the heap that this task's combiners and cache may use now, together; it changes as tasks come and go
 */
public record TaskContext(
        JobPlan plan,
        int partition,
        IntSupplier partitions,
        int shufflePartitions,
        long epoch,
        Codecs codecs,
        TaskOutput output,
        Surroundings surroundings,
        LongSupplier cacheBytes) {}
