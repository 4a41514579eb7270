package dev.millrace.sql.codegen;

import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.data.Slice;
import dev.millrace.engine.plan.Pipeline;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.query.Flow;
import dev.millrace.sql.runtime.GeneratedPipeline;
import dev.millrace.sql.runtime.Splitter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/** Compiles the flows that read one input. */
public final class PipelineCompiler {
    private static final String CLASS_NAME = "GeneratedStage";

    private final ClassText text = new ClassText();
    private final Constants constants = new Constants();
    private final List<Flow> flows;
    private final ExpressionWriter expressions;

    PipelineCompiler(List<Flow> flows) {
        this.flows = flows;
        this.expressions = new ExpressionWriter(text, constants, new Sharing(flows));
    }

    /**
     * @param flows one for each output of the stage, in order
     * @throws QueryException if they are too large for one class
     */
    public static Pipeline compile(List<Flow> flows) {
        PipelineCompiler compiler = new PipelineCompiler(flows);
        Class<? extends RowConsumer> type = load(compiler.write());
        Constants constants = compiler.constants;
        int[] widths = flows.stream().mapToInt(flow -> flow.columns().size()).toArray();
        return outputs -> {
            Row[] rows = Arrays.stream(widths).mapToObj(Row::new).toArray(Row[]::new);
            try {
                return type.getConstructor(GeneratedPipeline.Parts.class)
                        .newInstance(constants.parts(rows, outputs.toArray(RowConsumer[]::new)));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("Cannot instantiate generated code", e);
            }
        };
    }

    /** The class's Java. */
    String write() {
        List<String> calls = new ArrayList<>();
        for (Flow flow : flows) {
            calls.add(writeFlow(flow, 0, 0, calls.size()) + "(in);");
        }
        return """
                import %s;
                import %s;
                import %s;
                public final class %s extends %s {
                public %4$s(%s parts) { super(parts); }
                public void accept(Row in) { row++; %s(in); }
                %s}
                """.formatted(
                        BigDecimal.class.getName(),
                        Row.class.getName(),
                        Slice.class.getName(),
                        CLASS_NAME,
                        GeneratedPipeline.class.getName(),
                        GeneratedPipeline.Parts.class.getCanonicalName(),
                        text.method("void", calls, ""),
                        text.members());
    }

    private static Class<? extends RowConsumer> load(String source) {
        SimpleCompiler janino = new SimpleCompiler();
        janino.setParentClassLoader(GeneratedPipeline.class.getClassLoader());
        try {
            janino.cook(source);
            return janino.getClassLoader().loadClass(CLASS_NAME).asSubclass(RowConsumer.class);
        } catch (CompileException | ClassNotFoundException e) {
            throw new IllegalStateException("Generated code does not compile", e);
        }
    }

    /** Writes a method for the flow's steps from one on, and returns its name. */
    private String writeFlow(Flow flow, int firstStep, int depth, int output) {
        List<String> statements = new ArrayList<>();
        for (int i = firstStep; i < flow.steps().size(); i++) {
            if (flow.steps().get(i) instanceof Flow.Unnest unnest) {
                return text.method("void", statements, loop(unnest, depth, writeFlow(flow, i + 1, depth + 1, output)));
            }
            Value condition = expressions.evaluate(
                    ((Flow.Filter) flow.steps().get(i)).condition().expr());
            statements.add(
                    "%s if (%s || !%s) return;".formatted(condition.code(), condition.isNull(), condition.value()));
        }
        String row = "rows[" + output + "]";
        for (int i = 0; i < flow.columns().size(); i++) {
            Expr column = flow.columns().get(i).expr();
            Value value = expressions.evaluate(column);
            statements.add("%s if (%s) %s.setNull(%s); else %s"
                    .formatted(
                            value.code(),
                            value.isNull(),
                            row,
                            i,
                            JavaType.of(column.type()).write(row, i, value.value())));
        }
        return text.method("void", statements, "outputs[%s].accept(%s);".formatted(output, row));
    }

    private String loop(Flow.Unnest unnest, int depth, String body) {
        Value whole = expressions.evaluate(unnest.text().expr());
        Value delimiter = expressions.evaluate(unnest.delimiter().expr());
        String piece = text.elementField(depth);
        String next = "element++; " + body + "(in);";
        String none = unnest.outer() ? "{ %s = null; %s return; }".formatted(piece, next) : "return;";
        return String.join(
                "\n",
                "%s if (%s) %s".formatted(whole.code(), whole.isNull(), none),
                "%s if (%s) %s".formatted(delimiter.code(), delimiter.isNull(), none),
                "%s pieces = %s;".formatted(Splitter.class.getName(), constants.instance(Splitter.class, List.of())),
                "%s = pieces.start(%s, %s);".formatted(piece, whole.value(), delimiter.value()),
                "if (!pieces.next()) " + none,
                "do { %s } while (pieces.next());".formatted(next));
    }
}
