package dev.millrace.worker.watch;

import dev.millrace.connectors.kafka.Cluster;
import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.job.Trigger;
import dev.millrace.crd.protocol.StageShape;
import dev.millrace.worker.errand.TopicCheck;
import dev.millrace.worker.record.DrainNote;
import dev.millrace.worker.record.JobRecord;
import dev.millrace.worker.record.StageTopic;
import dev.millrace.worker.slot.JobRuntime;
import dev.millrace.worker.slot.Problems;
import dev.millrace.worker.slot.StageSignals;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Surveys the job, holds stages back, and decides when it has completed or has to pause. One thread ticks it. */
public final class JobWatch {
    private static final Logger LOG = LoggerFactory.getLogger(JobWatch.class);
    private static final long SURVEY_INTERVAL_MILLIS = 2000;
    private static final long BACKLOG_INTERVAL_MILLIS = 500;
    /** How long a pause waits for the rows that came before its cause to reach the sinks. */
    private static final long DRAIN_PATIENCE_MILLIS = 10_000;

    private final JobRuntime runtime;
    private final Map<String, StageSignals> signals;
    private final Supplier<@Nullable Problem> halts;
    private final Backlog backlog;
    private final Notes notes;
    private final GroupMirror mirror;
    private final Set<String> partlyUnowned = new HashSet<>();
    private List<StageShape> shapes;
    private Map<String, List<Long>> ends = Map.of();
    private Set<String> congested = Set.of();
    private long surveyAt;
    private long backlogAt;
    private long drainUntil = Long.MAX_VALUE;
    private boolean completed;
    private boolean retired;
    private @Nullable Problem trouble;
    private @Nullable Problem pause;
    private volatile View view;

    /**
     * The job as last seen.
     *
     * @param ends each stage's readable end offsets, by partition
     * @param problem one that pauses the job stays for good
     * @param draining whether an errand has the sources held
     * @param retired whether an errand has ended the run; this too stays for good
     */
    public record View(
            List<StageShape> shapes,
            Map<String, List<Long>> ends,
            boolean completed,
            @Nullable Problem problem,
            boolean draining,
            boolean retired) {}

    /** @param halts gives the first reason to pause that a slot has met, if any */
    public JobWatch(
            JobRuntime runtime,
            Map<String, StageSignals> signals,
            List<StageShape> shapes,
            Supplier<@Nullable Problem> halts) {
        this.runtime = runtime;
        this.signals = signals;
        this.halts = halts;
        this.backlog = new Backlog(runtime, signals);
        this.shapes = shapes;
        this.notes = new Notes(runtime);
        this.mirror = new GroupMirror(runtime, signals);
        this.view = new View(shapes, ends, false, null, false, false);
        this.surveyAt = now() + SURVEY_INTERVAL_MILLIS;
    }

    /** Safe for any thread. */
    public View view() {
        return view;
    }

    /** Does what is due. It may block for as long as a call to the brokers does. */
    public void tick() {
        if (retired) {
            return;
        }
        Problem halt = halts.get();
        if (halt != null && drainUntil == Long.MAX_VALUE) {
            drainUntil = now() + DRAIN_PATIENCE_MILLIS;
            // A slot sees only the effect of a deleted or recreated topic; the survey names the cause.
            surveyAt = now();
        }
        try {
            notes.refresh();
            steer(halt);
            if (pause == null && !retired && now() >= surveyAt) {
                survey();
            }
            if (pause == null && !retired && trouble == null) {
                observe(halt);
            }
        } catch (RuntimeException e) {
            if (pause == null) {
                note(Problems.of(e, runtime.job()));
            }
        }
        steer(halt);
        Problem shown = pause != null || trouble == null || trouble.reason().pauses() ? pause : trouble;
        view = new View(shapes, ends, completed, retired ? pause : shown, notes.step() == DrainNote.Step.HOLD, retired);
    }

    /** Tells the slots whether to take input, and what an errand wants of them. */
    private void steer(@Nullable Problem halt) {
        DrainNote.Step step = notes.step();
        retired = retired
                || step == DrainNote.Step.RETIRE
                || signals.values().stream().anyMatch(StageSignals::isClosed);
        boolean lostTopic = trouble != null
                && (trouble.reason() == Reason.TopicNotFound
                        || trouble.reason() == Reason.TopicDeleted
                        || trouble.reason().pauses());
        boolean holdsSources = halt != null || pause != null || lostTopic || retired || step == DrainNote.Step.HOLD;
        for (StageShape shape : shapes) {
            StageSignals stage = signalsOf(shape.name());
            stage.setDrain(retired ? DrainNote.Step.RETIRE : step);
            // Once the job pauses, nothing looks at the backlog any more, so it must hold nothing back.
            stage.setHeld((holdsSources && shape.source())
                    || (halt == null && trouble == null && congested.contains(shape.name())));
        }
    }

    /** Call it once the slots have ended. Safe for any thread. */
    public void close() {
        mirror.copy();
    }

    private void observe(@Nullable Problem halt) {
        if (halt != null) {
            if (now() >= drainUntil || backlog.isEmpty()) {
                pause = halt;
            }
            return;
        }
        if (now() >= backlogAt) {
            backlogAt = now() + BACKLOG_INTERVAL_MILLIS;
            congested = backlog.congestedWriters();
        }
        JobRecord.Pass pass = signalsOf(shapes.get(0).name()).pass();
        completed = pass != null
                && Passes.isComplete(runtime.record(), pass, name -> {
                    StageTopic stage = runtime.record().stage(name);
                    return runtime.cluster().committed(stage.group(), stage.topic(), false);
                });
    }

    /** A broker that has just started can deny a topic for a moment, so it takes two surveys in a row to pause the job. */
    private void note(Problem found) {
        if (!found.equals(trouble)) {
            if (!found.reason().pauses()) {
                LOG.warn("{}", found);
            }
        } else if (found.reason().pauses()) {
            pause = found;
        }
        trouble = found;
        surveyAt = now() + SURVEY_INTERVAL_MILLIS;
    }

    private void survey() {
        Cluster cluster = runtime.cluster();
        JobRecord record = runtime.record();
        shapes = TopicCheck.survey(cluster, runtime.job(), runtime.plan(), record);
        mirror.copy();
        Map<String, List<Long>> surveyed = new HashMap<>();
        for (StageShape shape : shapes) {
            StageTopic stage = record.stage(shape.name());
            signalsOf(shape.name()).sawPartitions(shape.partitions());
            surveyed.put(shape.name(), cluster.endOffsets(stage.topic(), shape.partitions()));
            rebalanceIfUnowned(shape, cluster.describeGroup(stage.group()));
        }
        ends = surveyed;
        if (runtime.job().trigger() == Trigger.AVAILABLE_NOW) {
            // Outside Kubernetes, worker 0 begins a pass whenever it starts, and the others may be running.
            runtime.folder()
                    .read()
                    .filter(stored -> stored.run() == record.run())
                    .map(JobRecord::pass)
                    .ifPresent(pass -> signals.values().forEach(stage -> stage.setPass(pass)));
        }
        trouble = null;
        surveyAt = now() + SURVEY_INTERVAL_MILLIS;
    }

    /** Kafka overlooks partitions that were added while the group's leader was restarting. A hand-over looks the same, briefly. */
    private void rebalanceIfUnowned(StageShape shape, Cluster.Group group) {
        if (!group.stable() || group.owned() >= shape.partitions()) {
            partlyUnowned.remove(shape.name());
        } else if (!partlyUnowned.add(shape.name())) {
            partlyUnowned.remove(shape.name());
            signalsOf(shape.name()).wantRebalance();
        }
    }

    private StageSignals signalsOf(String stage) {
        return Objects.requireNonNull(signals.get(stage));
    }

    private long now() {
        return runtime.clock().millis();
    }
}
