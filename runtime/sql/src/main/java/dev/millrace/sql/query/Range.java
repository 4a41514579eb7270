package dev.millrace.sql.query;

import dev.millrace.sql.expr.Term;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** The whole numbers from one to another, both included, that comparisons leave to some quantity. */
record Range(long lower, long upper) {
    static final Range ALL = new Range(Long.MIN_VALUE, Long.MAX_VALUE);

    private static final Map<String, String> MIRRORED = Map.of("=", "=", "<", ">", "<=", ">=", ">", "<", ">=", "<=");

    /** Recognises the two sides of a comparison. */
    interface Quantity {
        /** Present if comparing left with right is comparing the quantity with this number. */
        OptionalLong bound(Term left, Term right);
    }

    /** Empty if the condition is anything but a bound on the quantity. */
    static Optional<Range> of(Term condition, Quantity quantity) {
        List<Term> operands = condition.operands();
        if (condition.function().equals("BETWEEN")) {
            Optional<Range> upper = of("<=", operands.get(0), operands.get(2), quantity);
            return of(">=", operands.get(0), operands.get(1), quantity).flatMap(lower -> upper.map(lower::and));
        }
        return MIRRORED.containsKey(condition.function())
                ? of(condition.function(), operands.get(0), operands.get(1), quantity)
                : Optional.empty();
    }

    private static Optional<Range> of(String comparison, Term left, Term right, Quantity quantity) {
        OptionalLong bound = quantity.bound(left, right);
        if (bound.isPresent()) {
            return Optional.of(of(comparison, bound.getAsLong()));
        }
        OptionalLong mirrored = quantity.bound(right, left);
        return mirrored.isPresent()
                ? Optional.of(of(Objects.requireNonNull(MIRRORED.get(comparison)), mirrored.getAsLong()))
                : Optional.empty();
    }

    private static Range of(String comparison, long bound) {
        return switch (comparison) {
            case "<" -> new Range(ALL.lower, bound - 1);
            case "<=" -> new Range(ALL.lower, bound);
            case ">" -> new Range(bound + 1, ALL.upper);
            case ">=" -> new Range(bound, ALL.upper);
            default -> new Range(bound, bound);
        };
    }

    Range and(Range other) {
        return new Range(Math.max(lower, other.lower), Math.min(upper, other.upper));
    }

    boolean isBounded() {
        return lower != ALL.lower && upper != ALL.upper;
    }
}
