package dev.millrace.sql.user;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.job.UserFunction;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.user.Callee;
import dev.millrace.engine.user.Supervisor;
import dev.millrace.sql.expr.ExternalFunction;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.expr.TypeNames;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A function in Python. */
final class PythonFunction implements ExternalFunction {
    private static final long CHECK_PATIENCE_SECONDS = 30;

    private final UserFunction.Python spec;
    private final List<DataType> parameters;
    private final DataType result;
    private final Callee callee;
    private final PythonPool pool;

    /** @throws QueryException if it names a type that does not exist */
    PythonFunction(UserFunction.Python spec) {
        this.spec = spec;
        parameters = spec.arguments().stream().map(TypeNames::parse).toList();
        result = TypeNames.parse(spec.returns());
        callee = new Callee(
                "function " + spec.name(),
                PythonFunction.class.getClassLoader(),
                message -> new JobException(Reason.UserCodeFailed, message));
        pool = new PythonPool(callee, definition(true));
    }

    private Map<String, Object> definition(boolean run) {
        return Map.of(
                "run", run,
                "name", spec.name(),
                "source", spec.source(),
                "arguments", parameters.stream().map(PythonValues::describe).toList(),
                "returns", PythonValues.describe(result));
    }

    /**
     * Has Python parse the source, which runs none of it.
     *
     * @return a warning, if there is no Python to ask
     * @throws QueryException if the source is at fault
     */
    Optional<String> check() {
        String unchecked = "function " + spec.name() + " was not checked, and cannot run here: ";
        PythonProcess child;
        try {
            child = new PythonProcess();
        } catch (IOException e) {
            return Optional.of(unchecked + "there is no " + PythonProcess.COMMAND + " on the PATH");
        }
        CompletableFuture.delayedExecutor(CHECK_PATIENCE_SECONDS, TimeUnit.SECONDS)
                .execute(child::kill);
        Optional<JsonNode> reply = child.ask(definition(false));
        child.stop();
        if (reply.isPresent() && reply.get().has("error")) {
            throw new QueryException(reply.get().get("error").asText());
        }
        return reply.isPresent() ? Optional.empty() : Optional.of(unchecked + child.fate());
    }

    /** Changes with all that decides its results, as far as the spec shows that. */
    String digest() {
        return Term.digest("python", List.of(spec.source(), parameters.toString(), result.toString()));
    }

    Signature signature() {
        return new Signature(parameters.stream().map(Parameter::of).toList(), false, result, this);
    }

    @Override
    public Callee callee() {
        return callee;
    }

    @Override
    public int batchSize() {
        return spec.batchSize();
    }

    @Override
    public Instance open() {
        PythonPool.Lease lease = Supervisor.resource(this, PythonPool.Lease.class, () -> pool.new Lease());
        lease.warmUp();
        return new Instance() {
            @Override
            public @Nullable Object call(@Nullable Object[] arguments) {
                return callAll(Collections.singletonList(arguments)).get(0);
            }

            @Override
            public List<@Nullable Object> callAll(List<@Nullable Object[]> calls) {
                JsonNode results = lease.call(calls.stream()
                        .map(arguments -> PythonValues.toJson(Arrays.asList(arguments)))
                        .toList());
                return results.valueStream()
                        .map(json -> json.isObject()
                                ? callee.badRow(json.path("error").asText())
                                : PythonValues.fromJson(json, result))
                        .toList();
            }
        };
    }
}
