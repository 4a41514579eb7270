package dev.millrace.worker;

import dev.millrace.connectors.table.LoadedTable;
import dev.millrace.connectors.table.LookupTables;
import java.time.Duration;

/** Reads lookup tables again in the background, each on its own thread, so that one that stalls holds up no other. */
final class TableRefresh {
    /** A table that is read once a day should not stay stale for a day after a short outage. */
    private static final long RETRY_MILLIS = 30_000;

    private TableRefresh() {}

    static void start(LookupTables tables, StopSignal stop) {
        for (LoadedTable table : tables.all()) {
            Duration interval = table.definition().refresh();
            if (interval != null) {
                Threads.create("table-" + table.definition().name(), () -> repeat(table, interval.toMillis(), stop))
                        .start();
            }
        }
    }

    private static void repeat(LoadedTable table, long intervalMillis, StopSignal stop) {
        long delay = intervalMillis;
        while (stop.sleep(delay)) {
            delay = table.refresh() ? intervalMillis : Math.min(intervalMillis, RETRY_MILLIS);
        }
    }
}
