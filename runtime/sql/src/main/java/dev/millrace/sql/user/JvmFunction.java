package dev.millrace.sql.user;

import dev.millrace.engine.user.Callee;
import dev.millrace.engine.user.Supervisor;
import dev.millrace.sql.expr.QueryException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A class with {@code eval} methods. Each task has an instance of its own. */
final class JvmFunction {
    private final Callee callee;
    private final Class<?> type;
    private final List<Method> methods;

    /** Null if all methods are static. */
    private final @Nullable Constructor<?> constructor;

    private record Instance(Callee callee, Object object) implements AutoCloseable {
        @Override
        public void close() {
            if (object instanceof AutoCloseable closeable) {
                callee.close(closeable);
            }
        }
    }

    /** @throws QueryException if the class is no function */
    JvmFunction(Callee callee, Class<?> type) {
        this.callee = callee;
        this.type = type;
        List<Method> named = Arrays.stream(type.getMethods())
                .filter(method -> method.getName().equals("eval"))
                .sorted(Comparator.comparing(Method::toString))
                .toList();
        // A bridge repeats a method with erased types, unless it is what makes an inherited one public.
        methods = named.stream().allMatch(Method::isBridge)
                ? named
                : named.stream().filter(method -> !method.isBridge()).toList();
        if (methods.isEmpty()) {
            throw new QueryException("the class " + type.getName() + " has no public method named eval; add one");
        }
        constructor = methods.stream().allMatch(method -> Modifier.isStatic(method.getModifiers()))
                ? null
                : Jars.constructorOf(type);
    }

    /** @throws QueryException if SQL cannot call one of the methods */
    List<Signature> signatures(ZoneId zone) {
        return methods.stream()
                .map(method -> {
                    try {
                        return new EvalMethod(callee, method, this::instance, zone).signature();
                    } catch (QueryException e) {
                        throw new QueryException(e.describe(method.toString()));
                    }
                })
                .toList();
    }

    private Object instance() {
        return Supervisor.resource(
                        this,
                        Instance.class,
                        () -> new Instance(
                                callee,
                                callee.starting(() -> constructor == null
                                        ? Class.forName(type.getName(), true, type.getClassLoader())
                                        : constructor.newInstance())))
                .object();
    }
}
