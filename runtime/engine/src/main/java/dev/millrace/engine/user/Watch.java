package dev.millrace.engine.user;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a supervised thread is within a call of users' code. The thread can be given up only there, and from then on
 * it never gets back into the engine's code, whose files and clients may have been closed.
 */
public final class Watch {
    private static final ThreadLocal<Watch> CURRENT = new ThreadLocal<>();
    private static final long IN_ENGINE = 0;
    private static final long GIVEN_UP = -1;

    private final Supervisor supervisor;

    /** The number of the call that is running, or one of the two constants. Writing it publishes the fields below. */
    private final AtomicLong position = new AtomicLong();

    private long calls;
    private @Nullable Callee callee;
    private Duration patience = Duration.ZERO;

    // Only the waiting thread uses these two.
    private long observed;
    private long waitedMillis;

    /** Ends a thread that was given up. */
    static final class GivenUp extends Error {
        private static final long serialVersionUID = 1L;

        GivenUp() {
            super("the call took too long, and its task has been closed");
        }
    }

    Watch(Supervisor supervisor) {
        this.supervisor = supervisor;
    }

    public static Watch current() {
        return Objects.requireNonNull(CURRENT.get(), "users' code runs only under a supervisor");
    }

    void attach() {
        CURRENT.set(this);
    }

    Supervisor supervisor() {
        return supervisor;
    }

    long calls() {
        return calls;
    }

    void enter(Callee code, Duration limit) {
        callee = code;
        patience = limit;
        calls++;
        resume();
    }

    /** The call has ended, or calls back into the engine. */
    public void leave() {
        if (!position.compareAndSet(calls, IN_ENGINE)) {
            throw new GivenUp();
        }
    }

    /** The engine returns to the call that it was called back from. */
    public void resume() {
        position.setRelease(calls);
    }

    /**
     * Notes that the waiting thread has waited some more. Time is counted so, and not by a clock, because a pause of the
     * whole process is no fault of the code.
     *
     * @return the failure, if the thread has now been given up
     */
    @Nullable
    RuntimeException waited(long millis) {
        long call = position.get();
        waitedMillis += millis;
        if (call == IN_ENGINE) {
            return null;
        }
        if (call != observed) {
            observed = call;
            waitedMillis = 0;
        }
        Duration limit = patience;
        return waitedMillis >= limit.toMillis() && position.compareAndSet(call, GIVEN_UP)
                ? Objects.requireNonNull(callee).failure("hangs: it has not returned after " + limit.toSeconds() + " s")
                : null;
    }
}
