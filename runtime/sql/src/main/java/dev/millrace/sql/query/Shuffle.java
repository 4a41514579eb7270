package dev.millrace.sql.query;

import dev.millrace.engine.data.Field;
import dev.millrace.engine.plan.Keyed;
import dev.millrace.engine.plan.Time;
import dev.millrace.sql.expr.Role;
import dev.millrace.sql.expr.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Gathers the fields that an operator needs of some rows: the key first, and each value once. */
public final class Shuffle {
    private final Relation rows;
    private final List<Term> fields = new ArrayList<>();
    private final Map<String, Integer> indexes = new HashMap<>();
    private final Set<Integer> used = new HashSet<>();
    private final int keyCount;

    public Shuffle(Relation rows, List<Term> keys) {
        rows.requireStream();
        this.rows = rows;
        // A key that repeats another stays, so that those of a join's two sides line up.
        for (Term key : keys) {
            used.add(fields.size());
            indexes.putIfAbsent(key.canonical(), fields.size());
            fields.add(key);
        }
        keyCount = keys.size();
    }

    /** The field with this value, which the operator reads. */
    public int field(Term value) {
        int index = intern(value);
        used.add(index);
        return index;
    }

    /** The time of the rows, given a column that is one. */
    public Time time(Term column) {
        return switch (column.role().time()) {
            case EVENT -> Time.event(field(column));
            case PROCESSING -> Time.PROCESSING;
            case NONE -> Time.NONE;
        };
    }

    /**
     * Sends all columns along, and returns them as the operator's results have them.
     *
     * @param firstField where this input's fields begin in a result
     */
    List<Term> carry(int firstField, Function<Term, Role> role) {
        return rows.columns().stream()
                .map(column -> Terms.result(firstField + intern(column), column.type(), column.text())
                        .as(role.apply(column)))
                .toList();
    }

    /** Notes that the operator reads a field that was only carried. */
    void use(int field) {
        used.add(field);
    }

    int width() {
        return fields.size();
    }

    /** Call once all fields have been gathered. */
    public Keyed keyed(Time time) {
        return new Keyed(
                fields.stream()
                        .map(field -> new Field(field.text(), field.type()))
                        .toList(),
                keyCount,
                rows.updating(),
                time);
    }

    public Operation.Shuffled shuffled() {
        return new Operation.Shuffled(rows.project(fields), Set.copyOf(used));
    }

    private int intern(Term value) {
        return indexes.computeIfAbsent(value.canonical(), canonical -> {
            fields.add(value);
            return fields.size() - 1;
        });
    }
}
