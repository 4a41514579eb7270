package dev.millrace.worker;

import dev.millrace.connectors.FileAccess;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.job.Trigger;
import dev.millrace.crd.protocol.Orders;
import dev.millrace.crd.protocol.StageShape;
import dev.millrace.crd.protocol.WorkerReport;
import dev.millrace.crd.slots.SlotLimit;
import dev.millrace.crd.slots.SlotPlan;
import dev.millrace.worker.errand.Prepare;
import dev.millrace.worker.errand.Seal;
import dev.millrace.worker.record.JobId;
import dev.millrace.worker.slot.Problems;
import dev.millrace.worker.watch.Passes;
import java.io.FileNotFoundException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker outside Kubernetes. Worker 0 does the errands too, and each works out its own orders. */
public final class LocalRun {
    private static final Logger LOG = LoggerFactory.getLogger(LocalRun.class);
    private static final long FOLLOW_INTERVAL_MILLIS = 100;
    /** Long enough for the session of a killed worker to expire. */
    private static final Duration SEAL_PATIENCE = Duration.ofSeconds(15);

    private final JobId id;
    private final JobDefinition job;
    private final FileAccess files;
    private final Path stateDir;
    private final int ordinal;
    private final int workers;
    private final StopSignal stop = new StopSignal();
    private final Startup startup;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private boolean waiting;
    private volatile Supplier<WorkerReport> reports;

    /**
     * @param jobFolder where the job's relative paths begin
     * @param stateDir may be shared with other workers and other jobs
     */
    public LocalRun(
            String namespace, String name, JobDefinition job, Path jobFolder, Path stateDir, int worker, int workers) {
        this.id = new JobId(namespace, name, null);
        this.job = job;
        this.files = new FileAccess.Local(jobFolder);
        this.stateDir = stateDir.resolve(id.folder()).resolve("worker-" + worker);
        this.ordinal = Objects.checkIndex(worker, workers);
        this.workers = workers;
        this.startup = new Startup(job, stop, LocalRun::isBadFile);
        this.reports = startup::report;
    }

    /** Whoever has just typed the command is better served by an answer than by a wait for the file to change. */
    private static boolean isBadFile(RuntimeException failure) {
        return failure instanceof JobException known
                && (known.problem().reason() == Reason.TableInvalid
                        || known.getCause() instanceof FileNotFoundException);
    }

    /**
     * Runs until the job completes or {@link #stop} is called. Outages, and topics or buckets that do not exist yet, are logged
     * and waited out.
     *
     * @throws JobException if the job is refused, or would pause
     */
    public void run() {
        try {
            startup.withJob(
                    id,
                    files,
                    ordinal == 0 ? open -> Optional.of(open.prepare(true, () -> {})) : this::join,
                    this::work);
        } finally {
            ended.complete(null);
        }
    }

    private Optional<Prepare.Prepared> join(OpenJob open) {
        Optional<Prepare.Prepared> prepared = open.join();
        if (prepared.isPresent()) {
            return prepared;
        }
        long startedAt = ManagementFactory.getRuntimeMXBean().getStartTime();
        if (job.trigger() == Trigger.AVAILABLE_NOW
                && open.folder()
                        .read()
                        .filter(record -> Passes.completedSince(record, startedAt))
                        .isPresent()) {
            // The other workers completed a short pass before this one could join them.
            stop.raise();
        } else if (!waiting) {
            waiting = true;
            LOG.info("Waiting for worker 0 to start the job");
        }
        return Optional.empty();
    }

    private void work(OpenJob open, Prepare.Prepared prepared) {
        WorkerReport last;
        try (var worker = new Worker(open, prepared, ordinal, stateDir)) {
            reports = worker::report;
            do {
                worker.follow(orders(worker.shapes()));
                last = worker.report();
            } while (!last.completed() && pauseOf(last) == null && stop.sleep(FOLLOW_INTERVAL_MILLIS));
        }
        Problem pause = pauseOf(last);
        // A worker that was merely told to stop cannot know whether the others go on.
        if (ordinal == 0 && (workers == 1 || last.completed() || pause != null)) {
            seal(open);
        }
        if (pause != null) {
            throw new JobException(pause.reason(), pause.message());
        }
    }

    private static @Nullable Problem pauseOf(WorkerReport report) {
        Problem problem = report.problem();
        return problem != null && problem.reason().pauses() ? problem : null;
    }

    /**
     * This worker's share of the slots. No operator hands it a lost worker's share, so it stands by for every stage, unless
     * that would pass a source's {@code maxPartitions}.
     */
    private Orders orders(List<StageShape> shapes) {
        SlotPlan plan = SlotPlan.of(job, shapes, SlotPlan.DEFAULT_MAX_PARALLELISM);
        Map<String, Integer> slots =
                new HashMap<>(plan.ordersFor(ordinal, workers).slots());
        plan.stages().stream()
                .filter(stage -> stage.limitedBy() != SlotLimit.MAX_PARTITIONS)
                .forEach(stage -> slots.merge(stage.name(), 1, Math::max));
        return new Orders(slots);
    }

    private void seal(OpenJob open) {
        String risk =
                "The job's positions are only in Kafka, which forgets an idle group's offsets (after 7 days by default): {}";
        try {
            if (!Seal.run(
                    open.folder(),
                    open.cluster(),
                    InstantSource.system(),
                    stop.isRaised() ? Duration.ZERO : SEAL_PATIENCE)) {
                LOG.warn(risk, "another worker is still in its groups");
            }
        } catch (RuntimeException e) {
            LOG.warn(risk, Problems.of(e, job));
        }
    }

    /** Makes {@link #run} commit, checkpoint and return, and waits for that. Call it from another thread, during the run or after. */
    public void stop() {
        stop.raise();
        ended.join();
    }

    /** Safe for any thread. It has no stages until the job has started. */
    public WorkerReport report() {
        return reports.get();
    }
}
