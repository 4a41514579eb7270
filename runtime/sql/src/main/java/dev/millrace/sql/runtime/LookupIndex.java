package dev.millrace.sql.runtime;

import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.plan.Pipeline;
import dev.millrace.engine.plan.Surroundings;
import dev.millrace.engine.plan.TableRows;
import dev.millrace.engine.user.HeldRows;
import dev.millrace.engine.user.Lookahead;
import dev.millrace.engine.user.Supervisor;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A lookup table's rows by one join's keys. All tasks share it, and the first to see a new version of the table builds it. */
public final class LookupIndex implements Expansion.Factory {
    private final String table;
    private final Pipeline preparation;
    private final int keyCount;
    private final FieldCodec keys;
    private final FieldCodec prepared;
    private final FieldCodec elements;

    private volatile @Nullable Version current;

    /** @param rows those of an earlier version, if the source was rejected */
    private record Version(TableRows source, KeyedRows rows) {}

    /** @param preparation filters the table's rows, and gives each one's keys and then its element */
    public LookupIndex(String table, Pipeline preparation, List<Field> key, List<Field> element) {
        this.table = table;
        this.preparation = preparation;
        keyCount = key.size();
        keys = FieldCodec.ofKey(key, 0);
        prepared = FieldCodec.ofValues(element, keyCount);
        elements = FieldCodec.ofValues(element, 0);
    }

    public String table() {
        return table;
    }

    @Override
    public Expansion create(Surroundings surroundings) {
        return new Lookup(surroundings);
    }

    @SuppressWarnings("ReferenceEquality") // Each version of a table is an instance.
    private boolean isCurrent(@Nullable Version version, Surroundings surroundings) {
        return version != null && version.source() == surroundings.tables().apply(table);
    }

    private synchronized Version build(Surroundings surroundings) {
        Version version = current;
        if (version == null || !isCurrent(version, surroundings)) {
            TableRows source = surroundings.tables().apply(table);
            KeyedRows.Builder rows = new KeyedRows.Builder();
            RowConsumer add = row -> {
                if (IntStream.range(0, keyCount).noneMatch(row::isNull)) {
                    rows.add(keys.toBytes(row), prepared.toBytes(row));
                }
            };
            try {
                prepare(source, add, surroundings);
                version = new Version(source, rows.build());
            } catch (BadRowException e) {
                if (version == null) {
                    throw new BadRowException("a row of the lookup table " + table + " fails: " + e.getMessage());
                }
                source.reject("a row fails in a join: " + e.getMessage());
                version = new Version(source, version.rows());
            }
            current = version;
        }
        return version;
    }

    /** Users' functions get a supervisor of their own here, so that a hang in one does not keep the lock. */
    private void prepare(TableRows source, RowConsumer add, Surroundings surroundings) {
        Runnable work = () -> {
            RowConsumer pipeline = preparation.instantiate(List.of(add), surroundings);
            if (pipeline instanceof Lookahead lookahead) {
                HeldRows held = new HeldRows(lookahead);
                source.forEach(held);
                held.release();
            } else {
                source.forEach(pipeline);
            }
        };
        if (!preparation.runsUserCode()) {
            work.run();
            return;
        }
        try (Supervisor supervisor = new Supervisor(table)) {
            supervisor.run(work);
        }
    }

    private final class Lookup implements Expansion {
        private final Surroundings surroundings;
        private final ByteSink key = new ByteSink(64);
        private KeyedRows rows = new KeyedRows.Builder().build();
        private int next = KeyedRows.NONE;

        Lookup(Surroundings surroundings) {
            this.surroundings = surroundings;
        }

        @Override
        public void start(Row operands) {
            Version version = current;
            if (version == null || !isCurrent(version, surroundings)) {
                version = build(surroundings);
            }
            key.setSize(0);
            keys.write(operands, key);
            rows = version.rows();
            next = rows.first(key);
        }

        @Override
        public boolean next(Row element) {
            if (next == KeyedRows.NONE) {
                return false;
            }
            elements.read(rows.bytes(next), key.size(), element);
            next = rows.next(next, key);
            return true;
        }
    }
}
