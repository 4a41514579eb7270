package dev.millrace.sql.user;

import dev.millrace.api.KeyedProcessor;
import dev.millrace.crd.job.Step;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.plan.Processing;
import dev.millrace.engine.plan.Time;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Role;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.expr.Types;
import dev.millrace.sql.query.Operation;
import dev.millrace.sql.query.Query;
import dev.millrace.sql.query.Relation;
import dev.millrace.sql.query.Shuffle;
import dev.millrace.sql.query.Statement;
import dev.millrace.sql.query.Table;
import dev.millrace.sql.query.Terms;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Plans {@code process} steps. */
public final class Processors {
    private Processors() {}

    /** @throws QueryException if the step does not suit its input or its class */
    public static Query plan(Statement statement, Step.Process process, Query input, Jars jars) {
        input.rows().requireInsertsOnly("process");
        List<Term> given = input.rows().columns();
        Shuffle shuffle = new Shuffle(input.rows(), input.columns(process.keys()));
        List<Processing.Argument> keys = IntStream.range(0, process.keys().size())
                .mapToObj(i -> new Processing.Argument(process.keys().get(i), i))
                .toList();
        List<Processing.Argument> arguments = IntStream.range(0, given.size())
                .mapToObj(i -> new Processing.Argument(input.names().get(i), shuffle.field(given.get(i))))
                .toList();
        List<Field> columns = Table.fields(statement.toString(), process.columns());

        OptionalInt eventTime = IntStream.range(0, given.size())
                .filter(i -> given.get(i).role().time() == Time.Domain.EVENT)
                .findFirst();
        Time time = eventTime.isPresent() ? shuffle.time(given.get(eventTime.getAsInt())) : Time.NONE;
        int timeColumn = eventTime.isPresent()
                ? columns.indexOf(new Field(input.names().get(eventTime.getAsInt()), Types.TIMESTAMP))
                : -1;

        Processing operator = new Processing(
                shuffle.keyed(time),
                keys,
                arguments,
                columns,
                timeColumn < 0 ? null : timeColumn,
                code(statement, process, jars),
                process.deterministic());
        List<Term> results = IntStream.range(0, columns.size())
                .mapToObj(i -> Terms.result(
                                i, columns.get(i).type(), columns.get(i).name())
                        .as(i == timeColumn ? Role.Plain.EVENT_TIME : Role.Plain.NONE))
                .toList();
        return new Query(
                Relation.of(
                        new Operation(statement.whole(), operator, List.of(shuffle.shuffled()), settings(operator)),
                        results),
                columns.stream().map(Field::name).toList());
    }

    /** What decides the results besides the operator's shape. */
    private static List<Term> settings(Processing operator) {
        List<String> texts = new ArrayList<>();
        Terms.concat(operator.keys(), operator.arguments())
                .forEach(argument -> texts.add(argument.field() + " " + argument.name()));
        operator.columns().forEach(column -> texts.add(column.name() + " " + column.type()));
        new TreeMap<>(operator.code().config()).forEach((key, value) -> texts.addAll(List.of(key, value)));
        return List.of(Terms.constant(Expr.Literal.of(Term.digest("process", texts))));
    }

    private static Processing.Code code(Statement statement, Step.Process process, Jars jars) {
        Constructor<?> constructor = jars.inspect(process.className(), type -> {
            if (!KeyedProcessor.class.isAssignableFrom(type)) {
                throw new QueryException("the class " + type.getName() + " is no processor; make it implement "
                        + KeyedProcessor.class.getName());
            }
            return Jars.constructorOf(type);
        });
        return new Processing.Code(
                process.className(),
                jars.callee("processor " + process.className() + " of " + statement),
                () -> (KeyedProcessor) constructor.newInstance(),
                process.config());
    }
}
