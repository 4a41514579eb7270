package dev.millrace.worker.errand;

import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.job.Reset;
import dev.millrace.engine.upgrade.StateDiff;
import dev.millrace.engine.upgrade.StateLayout;
import dev.millrace.worker.record.JobRecord;
import dev.millrace.worker.record.Lineage;
import dev.millrace.worker.savepoint.Savepoint;
import dev.millrace.worker.savepoint.SourcePositions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes a job that has started to its newest spec, which may be the one that it has. The run goes on if its stateful
 * stages stay as they are. Otherwise it is sealed, and a new one begins from its savepoint.
 */
final class Edit {
    private final Site site;
    private final Wanted wanted;
    private JobRecord record;

    Edit(Site site, Wanted wanted, JobRecord record) {
        this.site = site;
        this.wanted = wanted;
        this.record = record;
    }

    /** @param rollback whether the spec is the one before a failed edit, which must neither drop state nor repeat output */
    Revised revise(boolean rollback) {
        checkSameJob();
        Reset reset = record.lineage().pendingReset(site.job());
        if (reset != null && reset.to() instanceof Reset.ToSavepoint) {
            return backToSavepoint(reset);
        }
        StateLayout layout = record.plan().layoutFor(wanted.version());
        StateDiff diff = wanted.diffFrom(layout);
        boolean skips = reset != null && reset.to() instanceof Reset.Skip;
        boolean fits =
                diff.sharesShuffles() && record.hasTopicsOf(site.job(), wanted.plan()) && (reset == null || skips);
        if (fits && (diff.isUnchanged() || rollback) && !hasOnlyItsSavepoint()) {
            return inPlace(reset);
        }
        Optional<Revised> again = skips ? Optional.empty() : beginAgain(rollback);
        if (again.isPresent()) {
            return again.get();
        }
        if (rollback) {
            throw new JobException(
                    Reason.RollbackRefused,
                    "the edited job has processed input, so going back to the savepoint before it would repeat output. Mend it with another edit, or go back with the old spec and spec.reset, to: savepoint");
        }
        var next = new NewRun(
                site,
                wanted,
                layout,
                sources(Positions.read(site.cluster(), record, false).readable()),
                skips ? null : reset);
        if (reset != null && skips) {
            record = Skip.apply(site, record, reset);
        }
        return drainInto(next, fits, reset != null && reset.dropState());
    }

    private void checkSameJob() {
        if (!site.cluster().id().equals(record.clusterId())) {
            throw new JobException(
                    Reason.PlanChanged,
                    "the job's progress is in the Kafka cluster with the id " + record.clusterId()
                            + ", and spec.kafka.bootstrapServers leads to another. Point it back, or start another job from a savepoint of this one");
        }
        record.plan().checkJars(site.job(), wanted.plan());
    }

    /** Whether the job was sealed, and its shuffles have been deleted since. */
    private boolean hasOnlyItsSavepoint() {
        JobRecord.Parked parked = record.parked();
        return parked != null
                && parked.savepoint() != null
                && !TopicCheck.intact(site.cluster(), record).containsAll(record.stagesReading(false));
    }

    private Revised inPlace(@Nullable Reset skip) {
        JobRecord next = skip == null ? record : Skip.apply(site, record, skip);
        return new Revised(next.withPlan(wanted.version()), skip == null ? "" : "reset " + skip.nonce() + " was made");
    }

    private Revised drainInto(NewRun next, boolean fits, boolean dropsAll) {
        boolean needsNoState =
                next.kept().isEmpty() && (dropsAll || site.job().upgrade().dropState());
        Seal.Sealed sealed = Seal.seal(site, record, Drain.Effort.RETRY, needsNoState, null);
        record = sealed.record();
        String origin = sealed.savepoint();
        if (origin == null && !needsNoState) {
            if (fits) {
                return inPlace(null);
            }
            throw new JobException(
                    Reason.CannotDrain,
                    "the edit needs a drained job, but " + sealed.obstacle()
                            + ". Mend that first, with an edit that leaves the stateful stages as they are; or use spec.reset, to a savepoint or with state: Drop");
        }
        Map<String, SourcePositions> ended = SourcePositions.of(
                record, Objects.requireNonNull(record.parked()).positions());
        return new Revised(next.record(NewRun.Past.of(record), origin, ended), next.summary());
    }

    /** A run that has processed nothing can be replaced by another from the same savepoint, even if it cannot run at all. */
    private Optional<Revised> beginAgain(boolean rollback) {
        String origin = record.lineage().origin();
        Positions now = Positions.read(site.cluster(), record, false).readable();
        if (origin == null || !record.lineage().savepoints().contains(origin) || !now.isUntouched()) {
            return Optional.empty();
        }
        Savepoint savepoint = site.savepoints().read(origin);
        Lineage then = record.lineage().withResets(savepoint.resets());
        Reset reset = then.pendingReset(site.job());
        boolean undoesReset =
                !then.after(reset).resets().containsAll(record.lineage().resets());
        boolean movesOffsets = reset == null || reset.to() instanceof Reset.ToOffsets;
        if ((undoesReset && !rollback)
                || !movesOffsets
                || !savepoint.hasAllPositions()
                || wanted.diffFrom(savepoint.layout()).isRefused()) {
            return Optional.empty();
        }
        // A source that this run added keeps its start, which may have been `latest`.
        Map<String, SourcePositions> sources = new HashMap<>(sources(now));
        savepoint.sources().forEach((name, source) -> {
            if (site.job().sources().stream()
                    .anyMatch(
                            given -> given.name().equals(name) && given.topic().equals(source.topic()))) {
                sources.put(name, source);
            }
        });
        var next = new NewRun(site, wanted, savepoint.layout(), sources, reset);
        Positions stopped = Seal.stop(site, record);
        record = stopped.record();
        return stopped.isUntouched()
                ? Optional.of(new Revised(
                        next.record(NewRun.Past.of(record.withLineage(then)), origin, sources), next.summary()))
                : Optional.empty();
    }

    private Revised backToSavepoint(Reset reset) {
        List<String> names = record.lineage().savepoints();
        for (int i = names.size() - 1; i >= 0; i--) {
            Savepoint savepoint = site.savepoints().read(names.get(i));
            if (savepoint.hasAllPositions()) {
                var next = new NewRun(site, wanted, savepoint.layout(), savepoint.sources(), reset);
                JobRecord stopped = Seal.stop(site, record).record();
                return new Revised(
                        next.record(NewRun.Past.of(stopped), names.get(i), savepoint.sources()),
                        next.summary() + "; the job is back at the savepoint of "
                                + Instant.ofEpochMilli(savepoint.takenAt()));
            }
        }
        throw new JobException(
                Reason.InvalidSpec, "spec.reset.to: the job has no savepoint to go back to; reset to offsets");
    }

    private Map<String, SourcePositions> sources(Positions positions) {
        return SourcePositions.of(record, positions.byStage());
    }
}
