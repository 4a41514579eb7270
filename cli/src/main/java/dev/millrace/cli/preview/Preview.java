package dev.millrace.cli.preview;

import dev.millrace.connectors.format.JobCodecs;
import dev.millrace.crd.job.Format;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.job.Sink;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.Output;
import dev.millrace.engine.plan.SourceStage;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.preview.InMemoryJob;
import dev.millrace.sql.Planner;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.List;

/** One sink of a valid job. The other sinks do not run, so their sources need no input and their faults stop nothing. */
public final class Preview implements AutoCloseable {
    private final JobDefinition job;
    private final List<String> sources;
    private final SinkPrinter printer;
    private final InMemoryJob running;

    public Preview(JobDefinition whole, Sink sink, boolean changelog, PrintWriter out) {
        job = whole.withSinks(
                List.of(new Sink(sink.name(), sink.topic(), Format.JSON, sink.key(), Format.JSON, sink.sql())));
        JobPlan plan = Planner.plan(job);
        sources = plan.stages().stream()
                .filter(stage ->
                        stage instanceof SourceStage && !stage.outputs().isEmpty())
                .map(Stage::name)
                .toList();
        boolean updating = plan.stages().stream()
                .flatMap(stage -> stage.outputs().stream())
                .anyMatch(output -> output instanceof Output.ToSink rows && rows.updating());
        printer = new SinkPrinter(updating, changelog, out);
        running = new InMemoryJob(plan, JobCodecs.of(job, plan), name -> printer);
    }

    /** Those that the sink reads. */
    public List<String> sources() {
        return sources;
    }

    /** Runs a file's records, unless the sink does not read that source. */
    public void read(String source, String file, InputStream content) throws IOException {
        if (!sources.contains(source)) {
            return;
        }
        // An empty line is a text like any other, but no JSON.
        boolean skipBlank = job.source(source).format() == Format.JSON;
        RecordFile records = new RecordFile(content);
        try {
            for (byte[] record = records.next(); record != null; record = records.next()) {
                if (!skipBlank || !isBlank(record)) {
                    running.feed(source, record);
                    // With each record a batch of its own, a fault behind a shuffle is that record's too.
                    running.flush();
                }
            }
        } catch (BadRowException e) {
            throw badRecord(file + ":" + records.lineNumber(), e);
        }
    }

    /** Closes all windows, prints the remaining rows, and returns how many rows came too late for their window. */
    public long finish() {
        try {
            running.finish();
        } catch (BadRowException e) {
            throw badRecord("in a window that the end of the input closed", e);
        }
        printer.finish();
        return running.lateRows();
    }

    @Override
    public void close() {
        running.close();
    }

    private static JobException badRecord(String place, BadRowException cause) {
        return new JobException(Reason.TooManyBadRecords, place + ": " + cause.getMessage(), cause);
    }

    private static boolean isBlank(byte[] line) {
        for (byte character : line) {
            if (character != ' ' && character != '\t') {
                return false;
            }
        }
        return true;
    }
}
