package dev.millrace.engine.plan;

import dev.millrace.api.KeyedProcessor;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.user.Callee;
import java.lang.annotation.Retention;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row to a user's processor. A result has the fields of {@code columns}.
 *
 * @param arguments the columns that the processor sees
 * @param timeColumn the one of {@code columns} that carries event time on, if any does
 * @param deterministic whether its calls may be replayed
 */
public record Processing(
        Keyed input,
        List<Argument> keys,
        List<Argument> arguments,
        List<Field> columns,
        @Nullable Integer timeColumn,
        Code code,
        boolean deterministic)
        implements OperatorPlan {
    /** A field of the input, under the name that the processor knows it by. */
    public record Argument(String name, int field) {}

    /** The processor's class, and what it is opened with. */
    public record Code(String className, Callee callee, Callable<KeyedProcessor> factory, Map<String, String> config) {}

    @Override
    public String kind() {
        return "process";
    }

    @Override
    public List<Keyed> inputs() {
        return List.of(input);
    }

    @Override
    public boolean updating() {
        return false;
    }

    /** Nothing is known of what the processor keeps. */
    @Override
    public Retention retention() {
        return Retention.GROWING;
    }

    @Override
    public String settings() {
        return code.className();
    }

    /** Any processor may set a timer on it. */
    @Override
    public boolean usesProcessingTime() {
        return true;
    }
}
