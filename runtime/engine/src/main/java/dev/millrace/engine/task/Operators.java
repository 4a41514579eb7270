package dev.millrace.engine.task;

import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.keyed.KeyedOperator;
import dev.millrace.engine.operator.AggregateSender;
import dev.millrace.engine.operator.GroupAggregate;
import dev.millrace.engine.operator.Operator;
import dev.millrace.engine.operator.Rejects;
import dev.millrace.engine.operator.RowSender;
import dev.millrace.engine.operator.ShuffleSender;
import dev.millrace.engine.operator.WindowAggregate;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.StateForm;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.state.StateStores;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/** Picks the code that runs an operator's plan, on both sides of its shuffle. */
final class Operators {
    private Operators() {}

    static ShuffleSender sender(StatefulStage reader, int input, ShuffleSender.Setup setup) {
        return reader.operator() instanceof Aggregation aggregation
                ? new AggregateSender(aggregation, setup)
                : new RowSender(reader, input, setup);
    }

    static Operator open(
            StatefulStage stage,
            TaskContext context,
            StateStores stores,
            Path folder,
            LongSupplier budget,
            RowConsumer out,
            Rejects rejects) {
        boolean rowByRow = context.plan().rowByRow();
        return switch (StateForm.of(stage)) {
            case GROUPS ->
                new GroupAggregate((Aggregation) stage.operator(), rowByRow, stores, folder, budget, out, rejects);
            case WINDOWS -> new WindowAggregate((Aggregation) stage.operator(), stores, folder, budget, out, rejects);
            case BUCKETS ->
                new KeyedOperator(
                        stage,
                        rowByRow,
                        context.surroundings(),
                        stores.openBuckets(folder, () -> budget.getAsLong() / 8 * 7),
                        () -> budget.getAsLong() / 8,
                        out,
                        rejects);
        };
    }
}
