package dev.millrace.sql.runtime;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;

/**
 * What each generated class extends. Whatever came from the query's text is in these arrays, and none of it is in the
 * code. An instance belongs to one task.
 */
public abstract class GeneratedPipeline implements RowConsumer {
    protected final long[] longs;
    protected final Object[] objects;
    protected final Row[] rows;
    protected final RowConsumer[] outputs;
    private final List<String> labels;
    private final InstantSource clock;
    private long now;
    private long nowOfRow;

    /** Whether the value that the last expression returned stands for NULL. */
    protected boolean isNull;

    /** Counts the input's rows. A shared value is current while it is stamped with this count. */
    protected long row;

    /** Counts the elements of expansions likewise. */
    protected long element;

    /**
     * What an instance is made of.
     *
     * @param longs constants, with doubles as their bits
     * @param objects other constants, and the instances whose methods the expressions call
     * @param rows one to fill for each output
     * @param labels the SQL of the expressions that can fail
     */
    public record Parts(
            long[] longs,
            Object[] objects,
            Row[] rows,
            RowConsumer[] outputs,
            List<String> labels,
            InstantSource clock) {}

    protected GeneratedPipeline(Parts parts) {
        longs = parts.longs();
        objects = parts.objects();
        rows = parts.rows();
        outputs = parts.outputs();
        labels = parts.labels();
        clock = parts.clock();
    }

    final List<UserCall> userCalls() {
        return Arrays.stream(objects)
                .filter(UserCall.class::isInstance)
                .map(UserCall.class::cast)
                .toList();
    }

    /** The same for all of a row's expressions. */
    protected final long now() {
        if (nowOfRow != row) {
            now = clock.millis();
            nowOfRow = row;
        }
        return now;
    }

    /** Adds the expression to a fault of the data. Anything else is a fault of ours, and passes unchanged. */
    protected final RuntimeException failure(int label, RuntimeException cause) {
        if (cause instanceof BadRowException) {
            return new BadRowException(labels.get(label) + ": " + cause.getMessage());
        }
        return cause instanceof ArithmeticException ? new BadRowException(labels.get(label) + ": overflow") : cause;
    }
}
