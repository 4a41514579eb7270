package dev.millrace.sql;

import dev.millrace.api.Context;
import dev.millrace.api.KeyedProcessor;
import dev.millrace.api.Row;
import dev.millrace.api.Setup;
import dev.millrace.api.Timer;
import dev.millrace.api.ValueState;

/** Goes on from a {@link Sorter}'s count, and adds 100 for each row. */
public final class Tally implements KeyedProcessor {
    private ValueState<Long> count;

    @Override
    public void open(Setup setup) {
        count = setup.valueState("count", Long.class);
    }

    @Override
    public void process(Row row, Context context) {
        count.set(count.getOrDefault(0L) + 100);
        context.emit(Row.of("id", row.getLong("id")).with("n", count.get()));
    }

    @Override
    public void onTimer(Timer timer, Context context) {
        context.emit(Row.of("id", timer.time().toEpochMilli()));
    }
}
