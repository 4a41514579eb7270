package dev.millrace.connectors.table;

import dev.millrace.crd.job.Fetcher;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.LookupTable;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.plan.TableRows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The lookup tables of a job, of which a process has one copy. Once they are loaded, it is safe for any thread. */
public final class LookupTables {
    private final Map<String, LoadedTable> tables = new LinkedHashMap<>();

    /**
     * Reads no file yet.
     *
     * @param columns of each table by its name, as the planner has typed them
     * @throws JobException with {@code InvalidSpec}, if a column's settings do not suit its type
     */
    public LookupTables(JobDefinition job, Map<String, List<Field>> columns, Fetcher fetcher) {
        for (LookupTable table : job.tables()) {
            tables.put(
                    table.name(),
                    new LoadedTable(job, table, Objects.requireNonNull(columns.get(table.name())), fetcher));
        }
    }

    /**
     * Reads the tables that have not been read yet.
     *
     * @throws JobException that names the first table to fail
     */
    public void load() {
        tables.values().forEach(LoadedTable::loadOnce);
    }

    public TableRows rows(String table) {
        return Objects.requireNonNull(tables.get(table), table).rows();
    }

    public List<LoadedTable> all() {
        return List.copyOf(tables.values());
    }

    /** Why the first table whose latest refresh failed still has its old rows. */
    public @Nullable String refreshFailure() {
        return tables.values().stream()
                .map(LoadedTable::refreshFailure)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
