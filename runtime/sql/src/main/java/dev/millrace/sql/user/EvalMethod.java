package dev.millrace.sql.user;

import dev.millrace.api.SqlType;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.user.Callee;
import dev.millrace.sql.expr.ExternalFunction;
import java.lang.reflect.Method;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One {@code eval} method of a function in a JVM language. */
final class EvalMethod implements ExternalFunction {
    private final Callee callee;
    private final Method method;
    private final Supplier<Object> instance;
    private final Class<?>[] classes;
    private final List<EvalType> types = new ArrayList<>();
    private final List<Parameter> parameters = new ArrayList<>();
    private final EvalType result;

    /**
     * @param instance gives the current task's
     * @throws QueryException if SQL cannot call the method
     */
    EvalMethod(Callee callee, Method method, Supplier<Object> instance, ZoneId zone) {
        this.callee = callee;
        this.method = method;
        this.instance = instance;
        classes = method.getParameterTypes();
        for (var parameter : method.getParameters()) {
            SqlType stated = parameter.getAnnotation(SqlType.class);
            EvalType type = EvalType.of(
                    parameter.isVarArgs() ? parameter.getType().getComponentType() : parameter.getParameterizedType(),
                    stated,
                    zone);
            types.add(type);
            parameters.add(new Parameter(type.sql(), stated == null && EvalType.DEFAULT_DECIMAL.equals(type.sql())));
        }
        result = EvalType.of(method.getGenericReturnType(), method.getAnnotation(SqlType.class), zone);
        // It may be inherited from a class that is not public.
        method.setAccessible(true);
    }

    Signature signature() {
        return new Signature(parameters, method.isVarArgs(), result.known(), this);
    }

    @Override
    public Callee callee() {
        return callee;
    }

    @Override
    public int batchSize() {
        return 1;
    }

    @Override
    public Instance open() {
        Object target = instance.get();
        return arguments -> {
            try {
                return hasNullForPrimitive(arguments)
                        ? null
                        : callee.<@Nullable Object>forRow(() -> result.take(method.invoke(target, convert(arguments))));
            } catch (BadRowException e) {
                return e;
            }
        };
    }

    private boolean hasNullForPrimitive(@Nullable Object[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] == null
                    && (i < fixed() ? classes[i] : classes[fixed()].getComponentType()).isPrimitive()) {
                return true;
            }
        }
        return false;
    }

    private int fixed() {
        return method.isVarArgs() ? classes.length - 1 : classes.length;
    }

    private @Nullable Object[] convert(@Nullable Object[] arguments) {
        @Nullable Object[] converted = new Object[classes.length];
        int fixed = fixed();
        for (int i = 0; i < fixed; i++) {
            converted[i] = types.get(i).give(arguments[i]);
        }
        if (method.isVarArgs()) {
            converted[fixed] = types.get(fixed)
                    .toArray(
                            classes[fixed].getComponentType(),
                            Arrays.asList(arguments).subList(fixed, arguments.length));
        }
        return converted;
    }
}
