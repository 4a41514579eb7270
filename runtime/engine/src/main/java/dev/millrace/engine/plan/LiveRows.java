package dev.millrace.engine.plan;

import java.util.List;

/**
 * Turns inserts and retractions into one row for each key: the newest that has not been retracted. It stands before a
 * sink whose key several rows, or several tasks, may share. A result has the input's fields.
 */
public record LiveRows(Keyed input) implements OperatorPlan {

    @Override
    public String kind() {
        return "upsert";
    }

    @Override
    public List<Keyed> inputs() {
        return List.of(input);
    }

    @Override
    public boolean updating() {
        return true;
    }

    @Override
    public Retention retention() {
        return Retention.BOUNDED;
    }

    @Override
    public String settings() {
        return "newest";
    }
}
