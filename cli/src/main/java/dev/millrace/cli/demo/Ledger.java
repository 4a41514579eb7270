package dev.millrace.cli.demo;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What the job must compute, worked out in plain Java, beside what it did compute. */
final class Ledger {
    record Total(String customer, long orders, BigDecimal revenue) {
        Total {
            revenue = revenue.setScale(2);
        }
    }

    private final Map<String, Total> expected = new HashMap<>();
    private final Map<String, Total> reported = new HashMap<>();
    private long paid;
    private long counted;
    private long repeats;

    void addPaidOrder(String customer, BigDecimal amount) {
        paid++;
        expected.merge(
                customer,
                new Total(customer, 1, amount),
                (sum, order) ->
                        new Total(customer, sum.orders() + 1, sum.revenue().add(amount)));
    }

    /** A customer's count only grows, so a result that does not raise it has been written twice. */
    void addResult(Total total) {
        Total previous = reported.put(total.customer(), total);
        long growth = total.orders() - (previous == null ? 0 : previous.orders());
        counted += growth;
        if (growth <= 0) {
            repeats++;
        }
    }

    long paid() {
        return paid;
    }

    /** The orders in the job's latest results. */
    long counted() {
        return counted;
    }

    int customers() {
        return expected.size();
    }

    List<Total> best(int count) {
        return reported.values().stream()
                .sorted(Comparator.comparing(Total::revenue).reversed())
                .limit(count)
                .toList();
    }

    /** Empty if the results are exactly right. */
    Optional<String> discrepancy() {
        if (repeats > 0) {
            return Optional.of(repeats + " results were written twice");
        }
        return Stream.concat(expected.keySet().stream(), reported.keySet().stream())
                .filter(customer -> !Objects.equals(expected.get(customer), reported.get(customer)))
                .findFirst()
                .map(customer -> "expected " + expected.get(customer) + ", but the job gave " + reported.get(customer));
    }
}
