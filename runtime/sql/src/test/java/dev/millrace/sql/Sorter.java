package dev.millrace.sql;

import dev.millrace.api.Context;
import dev.millrace.api.KeyedProcessor;
import dev.millrace.api.ListState;
import dev.millrace.api.MapState;
import dev.millrace.api.Row;
import dev.millrace.api.Setup;
import dev.millrace.api.Timer;
import dev.millrace.api.ValueState;
import java.time.Duration;
import java.time.Instant;

/** Emits each key's rows in the order of time, with a count. If asked, it also shows state that depends on the clock. */
public final class Sorter implements KeyedProcessor {
    private MapState<Instant, Long> waiting;
    private ValueState<Long> count;
    private ListState<Long> recent;
    private boolean clocked;

    @Override
    public void open(Setup setup) {
        waiting = setup.mapState("waiting", Instant.class, Long.class);
        count = setup.valueState("count", Long.class);
        recent = setup.listState("recent", Long.class, Duration.ofMillis(15));
        clocked = Boolean.parseBoolean(setup.config().get("clocked"));
    }

    @Override
    public void process(Row row, Context context) {
        waiting.put(row.getInstant("ts"), row.getLong("id"));
        context.setTimer(Timer.eventTime(row.getInstant("ts")));
        if (clocked) {
            recent.add(row.getLong("id"));
            context.setTimer(Timer.processingTime(context.processingTime().plusMillis(7)));
        }
    }

    @Override
    public void onTimer(Timer timer, Context context) {
        if (timer.domain() == Timer.Domain.PROCESSING_TIME) {
            context.emit(Row.of("n", recent.toList().size()));
            return;
        }
        count.set(count.getOrDefault(0L) + 1);
        context.emit(Row.of("id", waiting.get(timer.time())).with("n", count.get()));
        waiting.remove(timer.time());
    }
}
