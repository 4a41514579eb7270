package dev.millrace.sql.query;

import dev.millrace.engine.data.Field;
import dev.millrace.engine.plan.Join;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.runtime.LookupIndex;
import java.util.List;
import java.util.stream.IntStream;

/** Plans the join of a stream with a lookup table, which needs no shuffle: every task has all of the table. */
final class Lookups {
    private Lookups() {}

    static Relation join(Statement statement, List<Relation> sides, Join.Type type, JoinCondition condition) {
        int tableSide = sides.get(0).lookupTable().isPresent() ? 0 : 1;
        Relation stream = sides.get(1 - tableSide);
        Relation lookedUp = sides.get(tableSide);
        Table table = lookedUp.lookupTable().orElseThrow();
        if (!type.emitsPairs() && tableSide == 0) {
            lookedUp.requireStream();
        }
        if (type.preserves(tableSide)) {
            throw new QueryException("a " + type + " JOIN cannot keep the unmatched rows of the lookup table "
                    + table.name() + ", as the stream never ends; write the stream, LEFT JOIN, and the table");
        }
        List<Term> keys = condition.keys(tableSide);
        Flow indexed =
                lookedUp.project(Terms.concat(keys, lookedUp.columns())).arms().get(0);
        indexed.changingPart().ifPresent(part -> {
            throw new QueryException(part + " would be computed once for each version of the table " + table.name()
                    + ", not for each row; move it to the ON or the WHERE of an outer query");
        });
        List<Field> element = fields(lookedUp.columns());
        Flow.Repeater repeater = new Flow.Repeater(
                "lookup " + indexed.canonical(),
                new LookupIndex(table.name(), statement.compiler().apply(indexed), fields(keys), element),
                element,
                table.kind() == Table.Kind.REFRESHED_LOOKUP
                        ? "the lookup in " + table.name() + ", which is refreshed,"
                        : null);
        // The expansion puts the stream's columns first, and the query has the left side's first.
        int width = stream.columns().size();
        List<Term> elements = IntStream.range(0, element.size())
                .mapToObj(i -> Terms.result(
                        width + i, element.get(i).type(), element.get(i).name()))
                .toList();
        List<Term> columns =
                tableSide == 0 ? Terms.concat(elements, stream.columns()) : Terms.concat(stream.columns(), elements);
        return stream.map(arm -> arm.expand(
                        repeater,
                        condition.keys(1 - tableSide),
                        Terms.over(condition.rest(), columns),
                        type == Join.Type.RIGHT ? Join.Type.LEFT : type))
                .project(columns);
    }

    private static List<Field> fields(List<Term> terms) {
        return terms.stream().map(term -> new Field(term.text(), term.type())).toList();
    }
}
