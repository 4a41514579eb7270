package dev.millrace.sql.query;

import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.job.Source;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.plan.EventTime;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Suggestions;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.expr.TypeNames;
import dev.millrace.sql.expr.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source, with its columns' types parsed. */
public record Table(
        String name, List<Field> columns, @Nullable EventTime eventTime) implements Input {
    /** @throws JobException if a column or the watermark is declared wrongly */
    public static Table of(Source source) {
        List<Field> columns = new ArrayList<>();
        for (Source.Column column : source.columns()) {
            try {
                columns.add(new Field(column.name(), TypeNames.parse(column.type())));
            } catch (QueryException e) {
                throw new JobException(
                        Reason.InvalidSpec, e.describe("source " + source.name() + ", column " + column.name()), e);
            }
        }
        Source.Watermark watermark = source.watermark();
        try {
            return new Table(
                    source.name(), List.copyOf(columns), watermark == null ? null : eventTime(watermark, columns));
        } catch (QueryException e) {
            throw new JobException(Reason.InvalidSpec, e.describe("source " + source.name() + ", watermark"), e);
        }
    }

    /** All of its rows and columns. */
    public Flow scan() {
        List<Term> terms = new ArrayList<>();
        for (Field column : columns) {
            String canonical =
                    Term.digest("column", List.of(column.name(), column.type().toString()));
            terms.add(Term.column(terms.size(), column.type(), column.name(), canonical));
        }
        return new Flow(this, List.of(), terms);
    }

    @Override
    public boolean updating() {
        return false;
    }

    @Override
    public String canonical() {
        return Term.digest("source", List.of(name));
    }

    private static EventTime eventTime(Source.Watermark watermark, List<Field> columns) {
        List<String> names = columns.stream().map(Field::name).toList();
        int index = names.indexOf(watermark.column());
        if (index < 0) {
            throw new QueryException("there is no column " + watermark.column()
                    + Suggestions.didYouMean(
                            watermark.column(), names, "; name one of the source's TIMESTAMP columns"));
        }
        DataType type = columns.get(index).type();
        if (!type.equals(Types.TIMESTAMP)) {
            throw new QueryException("the column " + watermark.column() + " is " + type
                    + "; declare it as TIMESTAMP, with a unit if it holds numbers");
        }
        return new EventTime(index, watermark.delay(), watermark.idleAfter(), watermark.maxFutureSkew());
    }
}
