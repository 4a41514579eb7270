package dev.millrace.sql;

import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.job.Sink;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.sql.calcite.QueryReader;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.query.Grouping;
import dev.millrace.sql.query.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/** Turns a job's sources and sinks into a plan that the engine can run. */
public final class Planner {
    /** Parser and validator recurse. Within the limits on a query they need a small part of this, whoever calls. */
    private static final long STACK_BYTES = 128L << 20;

    private Planner() {}

    /** @throws JobException with InvalidSql for a fault in a query, and InvalidSpec for one in a column, watermark or key */
    public static JobPlan plan(JobDefinition job) {
        Executor deepStack = work -> new Thread(null, work, "planner", STACK_BYTES).start();
        try {
            return CompletableFuture.supplyAsync(() -> planHere(job), deepStack).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private static JobPlan planHere(JobDefinition job) {
        Map<String, Table> tables = new LinkedHashMap<>();
        job.sources().forEach(source -> tables.put(source.name(), Table.of(source)));
        QueryReader reader = new QueryReader(tables, job.timeZone());
        Stages stages = new Stages(tables.values());
        Map<String, String> digests = new LinkedHashMap<>();
        List<String> warnings = new ArrayList<>();
        for (Sink sink : job.sinks()) {
            QueryReader.Query query;
            try {
                query = reader.read(sink.sql());
            } catch (QueryException e) {
                throw new JobException(Reason.InvalidSql, e.describe("sink " + sink.name()), e);
            } catch (RuntimeException | AssertionError e) {
                // The same query would fail again, so it must be reported as refused, and not be retried.
                throw new JobException(
                        Reason.InvalidSql,
                        "sink " + sink.name() + ": the planner failed on this query (" + e
                                + "); write it another way, and report this as a bug",
                        e);
            }
            stages.add(query.flow(), SinkOutput.of(sink, query.flow(), query.names()));
            digests.put(sink.name(), digest(query, sink));
            if (query.flow().input() instanceof Grouping grouping
                    && grouping.updating()
                    && grouping.operator().keyCount() > 0) {
                warnings.add("sink " + sink.name()
                        + ": GROUP BY without a window keeps the state of every key for ever, so it"
                        + " grows without bound unless the keys are few; group by a TUMBLE window to bound it");
            }
        }
        return new JobPlan(stages.compile(), Collections.unmodifiableMap(digests), List.copyOf(warnings));
    }

    private static String digest(QueryReader.Query query, Sink sink) {
        return Term.digest(
                "sink",
                List.of(query.flow().canonical(), Term.digest("names", query.names()), Term.digest("key", sink.key())));
    }
}
