package dev.millrace.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private final Ledger ledger = new Ledger();

    @BeforeEach
    void sellTwice() {
        ledger.addPaidOrder("a", new BigDecimal("1.25"));
        ledger.addPaidOrder("a", new BigDecimal("2.25"));
        report("a", 1, "1.25");
    }

    @Test
    void acceptsOnlyOnceEveryOrderIsCounted() {
        assertThat(ledger.discrepancy()).isPresent();
        report("a", 2, "3.5");
        assertThat(ledger.discrepancy()).isEmpty();
        assertThat(ledger.counted()).isEqualTo(2);
    }

    @Test
    void noticesAWrongSum() {
        report("a", 2, "3.51");
        assertThat(ledger.discrepancy()).get().asString().contains("3.50", "3.51");
    }

    @Test
    void noticesARepeatedResultThoughTheLastIsRight() {
        report("a", 1, "1.25");
        report("a", 2, "3.50");
        assertThat(ledger.discrepancy()).get().asString().contains("written twice");
    }

    @Test
    void noticesACustomerWhoBoughtNothing() {
        report("a", 2, "3.50");
        report("stranger", 1, "1");
        assertThat(ledger.discrepancy()).get().asString().contains("stranger");
    }

    private void report(String customer, long orders, String revenue) {
        ledger.addResult(new Ledger.Total(customer, orders, new BigDecimal(revenue)));
    }
}
