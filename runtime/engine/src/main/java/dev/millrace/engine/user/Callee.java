package dev.millrace.engine.user;

import dev.millrace.api.internal.MisuseException;
import dev.millrace.engine.data.BadRowException;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A user's function or processor. Every call of it goes through here, on a {@link Supervisor}'s thread. */
public final class Callee {
    /** The system property for how many seconds a call may take. */
    public static final String TIMEOUT_PROPERTY = "millrace.userCodeTimeout";

    private static final long DEFAULT_TIMEOUT_SECONDS = 30;

    /** Starting may load a model. */
    private static final int STARTING_FACTOR = 4;

    private final String name;
    private final ClassLoader loader;
    private final Function<String, RuntimeException> failures;
    private final Duration patience =
            Duration.ofSeconds(Math.max(1, Long.getLong(TIMEOUT_PROPERTY, DEFAULT_TIMEOUT_SECONDS)));

    /**
     * @param name such as {@code function score}
     * @param loader the context class loader during calls
     * @param failures makes the exception for a fault that is no row's, given its message
     */
    public Callee(String name, ClassLoader loader, Function<String, RuntimeException> failures) {
        this.name = name;
        this.loader = loader;
        this.failures = failures;
    }

    /** @param what follows the name in a sentence */
    public RuntimeException failure(String what) {
        return failures.apply(name + " " + what);
    }

    /** @param what follows the name in a sentence */
    public BadRowException badRow(String what) {
        return new BadRowException(name + " " + what);
    }

    /** Runs code that has been given data. */
    public <T extends @Nullable Object> T forRow(Callable<T> code) {
        return call(code, patience, thrown -> {
            if (thrown instanceof LinkageError || thrown instanceof OutOfMemoryError) {
                return failure("threw " + describe(thrown));
            }
            return badRow("threw " + describe(thrown));
        });
    }

    /** Runs code that has seen no data yet. */
    public <T> T starting(Callable<T> code) {
        return call(
                code, patience.multipliedBy(STARTING_FACTOR), thrown -> failure("cannot start: " + describe(thrown)));
    }

    public void close(AutoCloseable code) {
        forRow(() -> {
            code.close();
            return true;
        });
    }

    private <T extends @Nullable Object> T call(
            Callable<T> code, Duration limit, Function<Throwable, RuntimeException> wording) {
        Watch watch = Watch.current();
        Thread thread = Thread.currentThread();
        ClassLoader engines = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        watch.enter(this, limit);
        try {
            return code.call();
        } catch (Throwable thrown) {
            throw wording.apply(
                    thrown instanceof InvocationTargetException && thrown.getCause() != null
                            ? thrown.getCause()
                            : thrown);
        } finally {
            watch.leave();
            thread.setContextClassLoader(engines);
            // An interrupt that the code left pending would fail the next write to Kafka.
            Thread.interrupted();
        }
    }

    /** Only the JVM's and the API's messages are kept. Any other may quote a row or a secret. */
    private String describe(Throwable thrown) {
        if (thrown instanceof ExceptionInInitializerError && thrown.getCause() != null) {
            return describe(thrown.getCause());
        }
        boolean withMessage = thrown instanceof MisuseException
                || thrown instanceof LinkageError
                || thrown instanceof ClassNotFoundException
                || thrown instanceof OutOfMemoryError;
        String place = Arrays.stream(thrown.getStackTrace())
                .filter(frame -> loader.getName() != null && loader.getName().equals(frame.getClassLoaderName()))
                .findFirst()
                .map(frame -> " at " + frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName()
                        + ":" + frame.getLineNumber() + ")")
                .orElse("");
        Class<?> type = thrown instanceof MisuseException ? IllegalArgumentException.class : thrown.getClass();
        return type.getName()
                + place
                + (withMessage && thrown.getMessage() != null ? ": " + thrown.getMessage() : "")
                + (thrown instanceof NoClassDefFoundError ? "; add the jar that has this class to spec.jars" : "");
    }
}
