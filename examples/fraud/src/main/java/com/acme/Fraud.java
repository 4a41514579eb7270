package com.acme;

import dev.millrace.api.Context;
import dev.millrace.api.KeyedProcessor;
import dev.millrace.api.MapState;
import dev.millrace.api.Row;
import dev.millrace.api.Setup;
import dev.millrace.api.Timer;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * Flags a large payment that follows several tiny ones: a thief tries a card out before using it.
 *
 * <p>Payments arrive out of order, so a large one is judged only once the watermark has reached it. By then, all that came
 * before it have arrived.
 */
public class Fraud implements KeyedProcessor {
    private BigDecimal tiny;
    private BigDecimal large;
    private int suspiciousProbes;
    private Duration within;

    /** How many tiny payments the card made at each time. */
    private MapState<Instant, Integer> probes;

    /** The sum of the large payments at each time that has yet to be judged. */
    private MapState<Instant, BigDecimal> waiting;

    @Override
    public void open(Setup setup) {
        Map<String, String> config = setup.config();
        tiny = new BigDecimal(config.getOrDefault("tiny", "2"));
        large = new BigDecimal(config.getOrDefault("large", "500"));
        suspiciousProbes = Integer.parseInt(config.getOrDefault("probes", "2"));
        within = Duration.parse(config.getOrDefault("within", "PT10M"));
        probes = setup.mapState("probes", Instant.class, Integer.class);
        waiting = setup.mapState("waiting", Instant.class, BigDecimal.class);
    }

    @Override
    public void process(Row payment, Context context) {
        Instant time = payment.getInstant("ts");
        BigDecimal amount = payment.getDecimal("amount");
        if (amount == null) {
            return;
        }
        if (amount.compareTo(tiny) <= 0) {
            probes.put(time, probes.getOrDefault(time, 0) + 1);
            context.setTimer(Timer.eventTime(time.plus(within)));
        } else if (amount.compareTo(large) >= 0) {
            waiting.put(time, waiting.getOrDefault(time, BigDecimal.ZERO).add(amount));
            context.setTimer(Timer.eventTime(time));
        }
    }

    /** A timer is the time of a large payment, or the last at which a tiny one counts, or both. */
    @Override
    public void onTimer(Timer timer, Context context) {
        Instant now = timer.time();
        BigDecimal amount = waiting.get(now);
        if (amount != null) {
            waiting.remove(now);
            int count = probesBefore(now);
            if (count >= suspiciousProbes) {
                // The column ts is left out, and so gets the timer's time.
                context.emit(context.key().with("amount", amount).with("probes", count));
            }
        }
        probes.remove(now.minus(within));
    }

    private int probesBefore(Instant time) {
        int count = 0;
        for (Map.Entry<Instant, Integer> probe : probes) {
            if (!probe.getKey().isBefore(time)) {
                break;
            }
            count += probe.getValue();
        }
        return count;
    }
}
