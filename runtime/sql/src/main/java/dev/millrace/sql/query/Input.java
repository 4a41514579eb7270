package dev.millrace.sql.query;

/** Where a flow's rows come from. */
public sealed interface Input permits Table, Operation {

    /** Whether some rows are retractions. */
    boolean updating();

    /** Its part in the plan's digest. */
    String canonical();
}
