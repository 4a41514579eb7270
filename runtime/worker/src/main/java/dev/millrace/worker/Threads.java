package dev.millrace.worker;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Starts named daemon threads: a worker ends when its main thread says so, whatever a client is stuck in. */
final class Threads {
    private Threads() {}

    static Thread create(String name, Runnable work) {
        var thread = new Thread(work, "millrace-" + name);
        thread.setDaemon(true);
        return thread;
    }

    static <T> CompletableFuture<T> supply(String name, Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> create(name, task).start());
    }

    static CompletableFuture<Void> run(String name, Runnable work) {
        return CompletableFuture.runAsync(work, task -> create(name, task).start());
    }
}
