package dev.millrace.sql.query;

import dev.millrace.engine.data.Field;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Suggestions;
import dev.millrace.sql.expr.Term;
import java.util.List;
import java.util.stream.IntStream;

/** The rows of a source, a table, a step or a sink, and the names of their columns. */
public record Query(Relation rows, List<String> names) {

    public List<Field> fields() {
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Field(names.get(i), rows.columns().get(i).type()))
                .toList();
    }

    /** @throws QueryException if there is no such column */
    public List<Integer> indexesOf(List<String> wanted) {
        for (String name : wanted) {
            if (!names.contains(name)) {
                throw new QueryException("there is no column " + name
                        + Suggestions.didYouMean(name, names, "; the columns are " + String.join(", ", names)));
            }
        }
        return wanted.stream().map(names::indexOf).toList();
    }

    /** @throws QueryException if there is no such column */
    public List<Term> columns(List<String> wanted) {
        return indexesOf(wanted).stream().map(rows.columns()::get).toList();
    }
}
