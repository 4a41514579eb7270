package dev.millrace.sql.query;

/** What a stage reads: a source, or the results of a stateful operator. */
public sealed interface Input permits Table, Grouping {
    /** Whether a row replaces an earlier one. */
    boolean updating();

    /** Its part in the plan's digest. */
    String canonical();
}
