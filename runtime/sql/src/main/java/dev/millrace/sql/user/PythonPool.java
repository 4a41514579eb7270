package dev.millrace.sql.user;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.engine.user.Callee;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The children that run one function, which a worker's tasks share: there are many tasks, but few of them run at a time.
 * The children end with the last task.
 */
final class PythonPool {
    /** Up to this many start along with the tasks, where no transaction waits for them. More start when all are busy. */
    private static final int STARTED_AHEAD = 4;

    private final Callee callee;
    private final Map<String, Object> definition;
    private final Deque<PythonProcess> idle = new ArrayDeque<>();
    private int leases;
    private int children;

    PythonPool(Callee callee, Map<String, Object> definition) {
        this.callee = callee;
        this.definition = definition;
    }

    /** A task's use of the pool. */
    final class Lease implements AutoCloseable {
        /** Stays set after a failure or a hang, for {@link #close} to kill. */
        private @Nullable PythonProcess busy;

        Lease() {
            synchronized (PythonPool.this) {
                leases++;
            }
        }

        void warmUp() {
            if (wantsMore()) {
                giveBack(start());
            }
        }

        JsonNode call(List<?> batch) {
            PythonProcess found = takeIdle();
            PythonProcess child = found == null ? start() : found;
            busy = child;
            JsonNode results =
                    callee.forRow(() -> child.ask(batch)).orElseThrow(() -> callee.failure("failed: " + child.fate()));
            giveBack(child);
            return results;
        }

        private PythonProcess start() {
            PythonProcess child;
            try {
                child = new PythonProcess();
            } catch (IOException e) {
                throw callee.failure("needs Python: " + e.getMessage() + ". Put " + PythonProcess.COMMAND
                        + " on the PATH; for pods, name an image that has it in spec.pod.image");
            }
            busy = child;
            synchronized (PythonPool.this) {
                children++;
            }
            JsonNode reply = callee.starting(() -> child.ask(definition))
                    .orElseThrow(() -> callee.failure("cannot start: " + child.fate()));
            if (reply.has("error")) {
                throw callee.failure("cannot start: " + reply.get("error").asText());
            }
            return child;
        }

        private void giveBack(PythonProcess child) {
            busy = null;
            synchronized (PythonPool.this) {
                idle.push(child);
            }
        }

        @Override
        public void close() {
            synchronized (PythonPool.this) {
                if (busy != null) {
                    busy.kill();
                    children--;
                    // What killed one may have killed others, and each would count as a failure of its own.
                    int waiting = idle.size();
                    idle.removeIf(child -> !child.isAlive());
                    children -= waiting - idle.size();
                }
                leases--;
                while (leases == 0 && !idle.isEmpty()) {
                    idle.pop().stop();
                    children--;
                }
            }
        }
    }

    private synchronized boolean wantsMore() {
        return children < Math.min(leases, STARTED_AHEAD);
    }

    /** The one that has waited longest, so that one that has died is soon found out. */
    private synchronized @Nullable PythonProcess takeIdle() {
        return idle.pollLast();
    }
}
