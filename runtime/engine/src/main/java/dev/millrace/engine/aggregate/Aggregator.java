package dev.millrace.engine.aggregate;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.plan.Keyed;
import dev.millrace.engine.state.Bucket;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Computes any calls over {@link Group}s. It belongs to one task. */
public final class Aggregator {
    private static final int ALL_ROWS = -1;

    private final Accumulator[] accumulators;

    /** Each call's field; {@link #ALL_ROWS} for {@code COUNT(*)}. */
    private final int[] arguments;

    private final int words;
    private final List<Share> shares = new ArrayList<>();

    /** One call's words and prefixes, each from the first up to, and without, the end. */
    record Share(int firstWord, int endWord, int firstPrefix, int endPrefix) {}

    public Aggregator(Keyed input, List<Aggregate> calls) {
        Layout layout = new Layout();
        arguments = calls.stream()
                .mapToInt(call -> Objects.requireNonNullElse(call.argument(), ALL_ROWS))
                .toArray();
        accumulators = new Accumulator[calls.size()];
        for (int i = 0; i < accumulators.length; i++) {
            int firstWord = layout.words();
            int firstPrefix = layout.prefixes();
            accumulators[i] = arguments[i] == ALL_ROWS
                    ? new Counter(ALL_ROWS, 0)
                    : accumulator(calls.get(i), arguments[i], input, layout);
            shares.add(new Share(firstWord, layout.words(), firstPrefix, layout.prefixes()));
        }
        words = layout.words();
    }

    int words() {
        return words;
    }

    Share share(int call) {
        return shares.get(call);
    }

    void export(Group group, Partial into) {
        into.reset(group.rows());
        for (int i = 0; i < accumulators.length; i++) {
            if (arguments[i] != ALL_ROWS) {
                accumulators[i].export(group, into);
            }
        }
    }

    private static Accumulator accumulator(Aggregate call, int argument, Keyed input, Layout layout) {
        DataType type = input.type(argument);
        Accumulator plain = switch (call.function()) {
            case COUNT -> new Counter(argument, layout.takeWords(1));
            case MIN, MAX -> new Extreme(call, argument, layout);
            case FIRST_VALUE, LAST_VALUE, LISTAGG -> new Sequence(call, argument, layout);
            case SUM, AVG ->
                switch (type.storage()) {
                    case DOUBLE -> new DoubleSum(call, argument, layout.takeWords(DoubleSum.WORDS));
                    case BIG_DECIMAL ->
                        new WideDecimalSum(call, argument, type.scale(), layout.takeWords(1), layout.takePrefix());
                    default -> new ExactSum(call, argument, type.scale(), layout.takeWords(ExactSum.WORDS));
                };
        };
        return call.distinct() ? new Distinct(plain, argument, input.fields().get(argument), layout) : plain;
    }

    /**
     * The group in a bucket, which may be empty. No other instance for that bucket may be in use.
     *
     * @param retractable whether rows, or groups, are ever taken out of it
     */
    public Group open(Bucket bucket, boolean retractable) {
        return new Group(bucket, words, retractable);
    }

    /**
     * @param order rises from row to row
     * @param sign 1 to add the row, or -1 to take it out
     */
    public void add(Group group, Row row, long order, int sign) {
        group.addToWord(0, sign);
        for (int i = 0; i < accumulators.length; i++) {
            if (arguments[i] != ALL_ROWS && !row.isNull(arguments[i])) {
                accumulators[i].add(group, row, order, sign);
            }
        }
        group.save();
    }

    public void add(Group group, Partial partial) {
        group.addToWord(0, partial.rows());
        for (int i = 0; i < accumulators.length; i++) {
            if (arguments[i] != ALL_ROWS && partial.counts[arguments[i]] > 0) {
                accumulators[i].add(group, partial);
            }
        }
        group.save();
    }

    /** Adds one group to another, or with the sign -1, takes it out again. */
    public void merge(Group from, Group into, int sign) {
        if (from.rows() == 0) {
            return;
        }
        into.addToWord(0, sign * from.rows());
        for (int i = 0; i < accumulators.length; i++) {
            if (arguments[i] != ALL_ROWS) {
                accumulators[i].merge(from, into, sign);
            }
        }
        into.save();
    }

    /**
     * Sets a field for each call, from {@code firstField} on.
     *
     * @throws BadRowException if a result does not fit its type
     */
    public void results(Group group, Row out, int firstField) {
        for (int i = 0; i < accumulators.length; i++) {
            accumulators[i].result(group, out, firstField + i);
        }
    }
}
