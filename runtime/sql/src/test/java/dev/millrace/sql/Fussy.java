package dev.millrace.sql;

import dev.millrace.api.Context;
import dev.millrace.api.KeyedProcessor;
import dev.millrace.api.Row;
import dev.millrace.api.Setup;
import dev.millrace.api.Timer;
import dev.millrace.api.ValueState;

/** Sums up n for each key, and emits the sum for each row and again at the row's time. It fails late in its calls. */
public final class Fussy implements KeyedProcessor {
    static final int THROWS = -1;
    static final int EMITS_A_WRONG_TYPE = -2;
    static final int TIMER_THROWS_AT_SUM = 1000;

    private ValueState<Long> sum;

    @Override
    public void open(Setup setup) {
        sum = setup.valueState("sum", Long.class);
    }

    @Override
    public void process(Row row, Context context) {
        long n = row.getLong("n");
        sum.set(sum.getOrDefault(0L) + n);
        context.setTimer(Timer.eventTime(row.getInstant("ts")));
        context.emit(Row.of("total", sum.get()));
        if (n == THROWS) {
            throw new IllegalStateException();
        }
        if (n == EMITS_A_WRONG_TYPE) {
            context.emit(Row.of("total", "text"));
        }
    }

    @Override
    public void onTimer(Timer timer, Context context) {
        long total = sum.getOrDefault(0L);
        context.emit(Row.of("total", -total));
        if (total == TIMER_THROWS_AT_SUM) {
            sum.set(0L);
            throw new IllegalStateException();
        }
    }
}
