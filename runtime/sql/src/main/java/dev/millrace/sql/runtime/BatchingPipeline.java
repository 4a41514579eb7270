package dev.millrace.sql.runtime;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.user.Lookahead;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Batches the calls of users' functions, though generated code takes one row at a time.
 *
 * <p>It rehearses the rows with the outputs shut. A row stops at the first batched call whose result it lacks; those calls
 * are made together, and the rows that stopped are rehearsed again. The real pass then finds every result waiting, failures
 * included. So a call is made only where the row's guards let it be, once, and it fails in its own row's turn.
 */
public final class BatchingPipeline implements Lookahead {
    private final List<UserCall> calls;
    private final RowConsumer generated;
    private final int rowsWanted;
    private final Deque<Map<Key, @Nullable Object>> prepared = new ArrayDeque<>();
    private final Map<UserCall, List<Request>> requests = new LinkedHashMap<>();

    /** The current row's. */
    private Map<Key, @Nullable Object> results = new HashMap<>();

    private boolean rehearsing;
    private boolean stopped;

    /** Ends the rehearsal of a row, or of one element of it. As a result, it stands for one that is still to come. */
    public static final class Pending extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Pending() {
            super(null, null, false, false);
        }
    }

    private final Pending pending = new Pending();

    private record Key(UserCall call, ByteBuffer arguments) {}

    private record Request(
            Map<Key, @Nullable Object> results,
            Key key,
            @Nullable Object[] arguments) {}

    /** @param code instantiates the generated code with the given outputs */
    public BatchingPipeline(List<RowConsumer> outputs, Function<List<RowConsumer>, GeneratedPipeline> code) {
        GeneratedPipeline pipeline = code.apply(outputs.stream()
                .<RowConsumer>map(output -> row -> {
                    if (!rehearsing) {
                        output.accept(row);
                    }
                })
                .toList());
        generated = pipeline;
        calls = pipeline.userCalls();
        calls.forEach(call -> call.join(this));
        rowsWanted = calls.stream().mapToInt(UserCall::batchSize).max().orElse(1);
    }

    @Override
    public int rowsWanted() {
        return rowsWanted;
    }

    @Override
    public void prepare(List<Row> rows) {
        List<Map<Key, @Nullable Object>> all = rows.stream()
                .<Map<Key, @Nullable Object>>map(row -> new HashMap<>())
                .toList();
        List<Integer> unfinished = IntStream.range(0, rows.size()).boxed().toList();
        // Each round takes a row past one more call. Arguments that differ each time, such as NOW(), would never
        // settle.
        long rounds = calls.stream().filter(call -> call.batchSize() > 1).count();
        rehearsing = true;
        for (int round = 0; round < rounds && !unfinished.isEmpty(); round++) {
            unfinished = unfinished.stream()
                    .filter(index -> stops(rows.get(index), all.get(index)))
                    .toList();
            requests.forEach(BatchingPipeline::answer);
            requests.clear();
        }
        rehearsing = false;
        prepared.clear();
        prepared.addAll(all);
    }

    private boolean stops(Row row, Map<Key, @Nullable Object> known) {
        results = known;
        stopped = false;
        try {
            generated.accept(row);
            return stopped;
        } catch (Pending | BadRowException e) {
            // A bad row fails again in its turn.
            return stopped;
        }
    }

    private static void answer(UserCall call, List<Request> waiting) {
        for (int from = 0; from < waiting.size(); from += call.batchSize()) {
            List<Request> batch = waiting.subList(from, Math.min(waiting.size(), from + call.batchSize()));
            List<@Nullable Object> answers = call.instance()
                    .callAll(batch.stream().map(Request::arguments).toList());
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).results().put(batch.get(i).key(), answers.get(i));
            }
        }
    }

    @Override
    public void accept(Row row) {
        results = prepared.isEmpty() ? new HashMap<>() : prepared.remove();
        generated.accept(row);
    }

    /** The result of a call whose arguments have been filled. */
    @Nullable
    Object result(UserCall call) {
        Key key = new Key(call, call.fingerprint());
        if (!results.containsKey(key)) {
            if (rehearsing && call.batchSize() > 1) {
                requests.computeIfAbsent(call, unused -> new ArrayList<>())
                        .add(new Request(results, key, call.values()));
                results.put(key, pending);
            } else {
                results.put(key, call.instance().call(call.values()));
            }
        }
        Object result = results.get(key);
        if (result instanceof Pending) {
            stopped = true;
            throw pending;
        }
        return result;
    }
}
