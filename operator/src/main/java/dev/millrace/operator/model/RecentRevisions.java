package dev.millrace.operator.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/** Spares a round the validation of specs that it, or the round before, has just validated. Safe for several threads. */
final class RecentRevisions {
    /** Few, since a spec may be large. */
    private static final int KEPT = 8;

    private final Deque<Revision> recent = new ArrayDeque<>();

    /** @param validate called without the lock, so that one job's spec holds up no other job */
    Revision get(JsonNode spec, JsonNode defaults, WorkerImage operatorImage, Supplier<Revision> validate) {
        return snapshot().stream()
                .filter(known -> known.spec().equals(spec)
                        && known.defaults().equals(defaults)
                        && known.operatorImage().equals(operatorImage))
                .findFirst()
                .orElseGet(() -> add(validate.get()));
    }

    private synchronized List<Revision> snapshot() {
        return List.copyOf(recent);
    }

    private synchronized Revision add(Revision revision) {
        if (recent.size() == KEPT) {
            recent.removeLast();
        }
        recent.addFirst(revision);
        return revision;
    }
}
