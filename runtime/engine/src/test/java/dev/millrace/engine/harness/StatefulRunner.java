package dev.millrace.engine.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.task.StatefulTask;
import dev.millrace.engine.task.TaskFacts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/** Runs a shuffle's partition, takes snapshots after some commits, and restores by a muted replay from any of them. */
final class StatefulRunner implements Runner {
    private record Commit(int offset, TaskFacts facts, List<Recorder.Result> results) {}

    private record Snapshot(int offset, Supplier<Path> folder) {}

    /** A cache that holds nothing, one that holds some hundred groups, and one that holds all. */
    private static final long[] BUDGETS = {0, 40_000, Rig.ROOMY};

    private final Rig rig;
    private final Broker broker;
    private final Random random;
    private final StatefulStage stage;
    private final int partition;
    private final List<byte[]> log;
    private final List<Commit> commits = new ArrayList<>(List.of(new Commit(0, TaskFacts.INITIAL, List.of())));
    private final List<Snapshot> snapshots = new ArrayList<>(List.of(new Snapshot(0, () -> null)));

    private StatefulTask task;
    private Recorder output;
    private int offset;

    StatefulRunner(Rig rig, Broker broker, Random random, StatefulStage stage, int partition) {
        this.rig = rig;
        this.broker = broker;
        this.random = random;
        this.stage = stage;
        this.partition = partition;
        log = broker.log(stage.name(), partition);
        start(snapshots.get(0), BUDGETS[random.nextInt(BUDGETS.length)]);
    }

    private void start(Snapshot snapshot, long cacheBytes) {
        output = new Recorder();
        // Whether an expired key's last result is deleted can depend on which updates were merged.
        task = rig.withRowByRow(stage.ttl() == null && random.nextInt(3) == 0)
                .stateful(
                        stage.name(),
                        partition,
                        cacheBytes,
                        output,
                        snapshot.folder().get());
        offset = snapshot.offset();
    }

    @Override
    public boolean advance() {
        if (random.nextInt(8) == 0) {
            task.flushRows();
            task.prepareSnapshot();
        }
        if (task.hasPendingSteps()) {
            task.step();
        } else if (offset < log.size()) {
            task.process(log.get(offset++));
        } else {
            return false;
        }
        return true;
    }

    @Override
    public boolean isWithinARecord() {
        return task.hasPendingSteps();
    }

    @Override
    public void commit() {
        task.flush();
        commits.add(new Commit(offset, task.facts(), broker.commit(output)));
        if (random.nextInt(3) == 0) {
            snapshots.add(new Snapshot(offset, rig.deferredSnapshot(task)));
            if (random.nextBoolean()) {
                restore(snapshots.get(snapshots.size() - 1));
            }
        }
    }

    @Override
    public void crash() {
        int age = random.nextInt(Math.min(2, snapshots.size()));
        restore(snapshots.get(snapshots.size() - 1 - age));
    }

    private void restore(Snapshot snapshot) {
        task.close();
        start(snapshot, BUDGETS[random.nextInt(BUDGETS.length)]);
        task.setMuted(true);
        runTo(commits.get(commits.size() - 1));
        task.setMuted(false);
        task.flush();
        assertThat(output.takeResults()).as("results of a replay").isEmpty();
        assertThat(output.takeFrames()).as("frames of a replay").isEmpty();
    }

    private void runTo(Commit commit) {
        while (offset < commit.offset() || task.facts().steps() < commit.facts().steps()) {
            assertThat(advance()).as("the committed position is within the log").isTrue();
        }
        assertThat(offset).isEqualTo(commit.offset());
        assertThat(task.facts()).isEqualTo(commit.facts());
    }

    /** Checks that a task which never evicts, snapshots or crashes would have committed the same at each position. */
    void checkAgainstAnUndisturbedRun() {
        task.close();
        start(snapshots.get(0), Rig.ROOMY);
        Map<String, String> committed = new HashMap<>();
        Map<String, String> undisturbed = new HashMap<>();
        for (Commit commit : commits) {
            runTo(commit);
            task.flush();
            // Short of heap, an operator may emit updates that it would otherwise have merged.
            if (stage.operator().updating()) {
                commit.results().forEach(result -> result.applyTo(committed));
                output.takeResults().forEach(result -> result.applyTo(undisturbed));
                assertThat(committed).isEqualTo(undisturbed);
            } else {
                assertThat(commit.results()).isEqualTo(output.takeResults());
            }
        }
    }

    TaskFacts facts() {
        return task.facts();
    }

    @Override
    public void close() {
        task.close();
    }
}
