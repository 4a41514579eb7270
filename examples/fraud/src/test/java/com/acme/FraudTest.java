package com.acme;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.Row;
import dev.millrace.api.testing.ProcessorDriver;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FraudTest {
    private final ProcessorDriver driver = new ProcessorDriver(Fraud::new, List.of("card"), Map.of("within", "PT10M"));

    @Test
    void flagsALargePaymentAfterTwoTinyOnesWhateverOrderTheyArriveIn() {
        pay("a", "900", 5);
        pay("a", "1", 1);
        driver.restart();
        pay("a", "1", 2);

        assertThat(driver.advanceWatermark(minute(4))).isEmpty();
        assertThat(driver.advanceWatermark(minute(5)))
                .containsExactly(Row.of("card", "a")
                        .with("amount", new BigDecimal("900"))
                        .with("probes", 2));
    }

    @Test
    void countsNoTinyPaymentThatIsTooOldOrLaterOrOfAnotherCard() {
        pay("a", "1", 1);
        pay("b", "1", 10);
        pay("a", "1", 11);
        pay("a", "900", 12);
        pay("a", "1", 13);

        assertThat(driver.finish()).isEmpty();
    }

    @Test
    void forgetsACardThatFallsSilent() {
        pay("a", "1", 1);
        pay("a", "900", 2);

        driver.advanceWatermark(minute(11));

        assertThat(driver.hasState()).isFalse();
        assertThat(driver.timers()).isEmpty();
    }

    private void pay(String card, String amount, int minute) {
        driver.process(
                Row.of("card", card).with("amount", new BigDecimal(amount)).with("ts", minute(minute)));
    }

    private static Instant minute(int minute) {
        return Instant.parse("2026-01-05T10:00:00Z").plusSeconds(60L * minute);
    }
}
