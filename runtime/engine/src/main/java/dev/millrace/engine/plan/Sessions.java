package dev.millrace.engine.plan;

import java.util.List;

/** SESSION without an aggregate. When a session closes, each of its rows is emitted, followed by its start and its end. */
public record Sessions(Keyed input, Window.Session window) implements OperatorPlan {

    @Override
    public String kind() {
        return "session";
    }

    @Override
    public List<Keyed> inputs() {
        return List.of(input);
    }

    @Override
    public boolean updating() {
        return false;
    }

    @Override
    public Retention retention() {
        return Retention.UNTIL_CLOSED;
    }

    @Override
    public String settings() {
        return window.shape();
    }
}
