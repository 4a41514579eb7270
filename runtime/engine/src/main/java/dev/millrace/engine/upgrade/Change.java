package dev.millrace.engine.upgrade;

/**
 * What an edit does to one stateful stage.
 *
 * @param detail in users' words; may be empty
 */
public record Change(String stage, Kind kind, String detail) {
    /** What becomes of the state. */
    public enum Kind {
        /** The same shuffle and the same snapshots, and a replay gives the same state. */
        UNCHANGED,
        /** The same shuffle and the same snapshots, but a replay could give another state. */
        RECODED,
        /** The state is kept through a {@link StateTransfer}. */
        MIGRATED,
        NEW,
        REMOVED,
        INCOMPATIBLE
    }
}
