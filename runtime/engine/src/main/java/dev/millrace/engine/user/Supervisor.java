package dev.millrace.engine.user;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does one task's work on a second thread while the task's own waits, so that the latter gets away from users' code that
 * hangs. Java cannot stop a thread: one that ignores its interrupt is left behind, as a daemon.
 */
public final class Supervisor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final long CHECK_INTERVAL_MILLIS = 100;

    private final String name;
    private final Map<Object, AutoCloseable> resources = new LinkedHashMap<>();
    private Watch watch = new Watch(this);
    private @Nullable ExecutorService thread;

    public Supervisor(String name) {
        this.name = name;
    }

    /** The current task's one resource for this key, which is made when first asked for, and closed with the task. */
    public static <T extends AutoCloseable> T resource(Object key, Class<T> type, Supplier<T> maker) {
        return type.cast(Watch.current().supervisor().resources.computeIfAbsent(key, unused -> maker.get()));
    }

    /** A number that changes with each call of users' code. */
    public long calls() {
        return watch.calls();
    }

    /** Makes the task that is to own this supervisor, which is closed if that fails. */
    public <T> T start(Supplier<T> task) {
        try {
            return get(task);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Throws what the work throws, or the {@linkplain Callee#failure failure} of a call that hangs. */
    public void run(Runnable work) {
        get(() -> {
            work.run();
            return true;
        });
    }

    private <T> T get(Supplier<T> work) {
        Future<T> result = thread().submit(work::get);
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return result.get(CHECK_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException e) {
                    giveUpIfHung();
                } catch (InterruptedException e) {
                    // To return now would let two threads at the task.
                    interrupted = true;
                }
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private ExecutorService thread() {
        if (thread == null) {
            thread = Executors.newSingleThreadExecutor(work -> {
                Thread created = new Thread(work, "millrace-code-" + name);
                created.setDaemon(true);
                return created;
            });
            thread.execute(watch::attach);
        }
        return thread;
    }

    private void giveUpIfHung() {
        RuntimeException hang = watch.waited(CHECK_INTERVAL_MILLIS);
        if (hang != null) {
            stopThread();
            throw hang;
        }
    }

    private void stopThread() {
        if (thread != null) {
            thread.shutdownNow();
        }
        thread = null;
        watch = new Watch(this);
    }

    @Override
    public void close() {
        for (AutoCloseable resource : resources.values()) {
            try {
                run(() -> closeQuietly(resource));
            } catch (RuntimeException hang) {
                LOG.warn("While closing: {}", hang.getMessage());
            }
        }
        resources.clear();
        stopThread();
    }

    private static void closeQuietly(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            LOG.warn("While closing: {}", e.getMessage());
        }
    }
}
