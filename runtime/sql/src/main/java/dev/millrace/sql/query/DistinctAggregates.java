package dev.millrace.sql.query;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.plan.Aggregation.Function;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.expr.Types;
import dev.millrace.sql.function.Aggregates;
import dev.millrace.sql.function.Casts;
import dev.millrace.sql.function.Functions;
import dev.millrace.sql.query.Grouping.Measure;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/**
 * Plans a windowed GROUP BY with DISTINCT as two without. The first also groups by the distinct value, so the second sees
 * each value once. The other aggregates are computed in parts by the first, and merged by the second.
 */
final class DistinctAggregates {
    private DistinctAggregates() {}

    static Flow group(Flow rows, List<Term> keys, Windows.Bounds window, List<Measure> measures) {
        List<Term> finerKeys = new ArrayList<>(keys);
        finerKeys.add(distinctValue(measures));
        List<Measure> parts = measures.stream()
                .filter(measure -> !measure.distinct())
                .flatMap(measure -> parts(measure).stream())
                .toList();
        Flow finer = Grouping.build(rows, finerKeys, window, parts);

        List<Term> coarserKeys = new ArrayList<>();
        for (Term key : keys) {
            coarserKeys.add(window.determines(key) ? key : finer.columns().get(coarserKeys.size()));
        }
        Term value = finer.columns().get(keys.size());
        Iterator<Term> partial = finer.columns().listIterator(finerKeys.size());
        List<Measure> merges = new ArrayList<>();
        for (Measure measure : measures) {
            if (measure.distinct()) {
                merges.add(new Measure(measure.function(), value, false));
            } else {
                parts(measure)
                        .forEach(part -> merges.add(new Measure(
                                part.function() == Function.COUNT ? Function.SUM : part.function(),
                                partial.next(),
                                false)));
            }
        }
        Flow coarser = Grouping.build(finer, coarserKeys, window, merges);

        List<Term> results = new ArrayList<>(coarser.columns().subList(0, keys.size()));
        Iterator<Term> merged = coarser.columns().listIterator(keys.size());
        measures.forEach(measure -> results.add(finish(measure, merged)));
        return coarser.project(results);
    }

    private static Term distinctValue(List<Measure> measures) {
        List<Term> values = measures.stream()
                .filter(Measure::distinct)
                .map(DistinctAggregates::argument)
                .toList();
        for (Term other : values) {
            if (!other.canonical().equals(values.get(0).canonical())) {
                throw new QueryException("DISTINCT over both " + values.get(0).text() + " and " + other.text()
                        + " is not supported in one GROUP BY; give one of them a sink of its own");
            }
        }
        return values.get(0);
    }

    private static List<Measure> parts(Measure measure) {
        return switch (measure.function()) {
            case COUNT, MIN, MAX -> List.of(measure);
            case SUM -> List.of(wideSum(measure));
            case AVG -> List.of(wideSum(measure), new Measure(Function.COUNT, measure.argument(), false));
        };
    }

    /** A part of a sum need not fit the type that the whole fits. */
    private static Measure wideSum(Measure measure) {
        DataType type = argument(measure).type();
        DataType wide = Types.isApproximate(type) ? Types.DOUBLE : type;
        return new Measure(
                Function.SUM,
                cast(
                        argument(measure),
                        Types.isInteger(type) ? Types.BIGINT : wide,
                        argument(measure).text()),
                false);
    }

    /** Takes the merged parts of one aggregate, and makes its result of them. */
    private static Term finish(Measure measure, Iterator<Term> merged) {
        Term result = merged.next();
        if (measure.distinct() || measure.function() == Function.COUNT) {
            return result;
        }
        if (measure.function() == Function.AVG) {
            result = Functions.find("/")
                    .orElseThrow()
                    .apply(List.of(result, merged.next()), measure.text(), ZoneOffset.UTC);
        }
        return cast(
                result,
                Aggregates.resultType(measure.function(), argument(measure).type()),
                measure.text());
    }

    private static Term cast(Term number, DataType type, String text) {
        return Casts.to(new Casts.Target(type, -1, false), false).apply(List.of(number), text, ZoneOffset.UTC);
    }

    private static Term argument(Measure measure) {
        return Objects.requireNonNull(measure.argument());
    }
}
