package dev.millrace.engine.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.SourceStage;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.plan.StatefulStage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Runs a whole plan under a seed, which decides what task goes next, where batches end, how large caches and combiners
 * are, when snapshots are taken and when tasks crash. On the way it checks that each stateful task's output and facts
 * follow from its log alone.
 */
public final class Simulation {
    private static final long BARRIER = 7;
    private static final int TURNS_PER_SOURCE = 12;

    /** What the sink holds in the end, in the order of its commits. */
    public record Outcome(List<Recorder.Result> results, long lateRows) {
        public List<String> allLines() {
            return results.stream().map(Recorder.Result::line).sorted().toList();
        }

        public List<String> lastLineOfEachKey() {
            Map<String, String> table = new HashMap<>();
            results.forEach(result -> result.applyTo(table));
            return table.values().stream().sorted().toList();
        }
    }

    private final Random random;
    private final Broker broker = new Broker();
    private final List<SourceRunner> sources = new ArrayList<>();
    private final List<StatefulRunner> readers = new ArrayList<>();

    private Simulation(Random random) {
        this.random = random;
    }

    /** Runs the lines of each partition of {@link Plans#SOURCE}, and then closes all windows. */
    public static Outcome run(JobPlan plan, List<List<String>> input, Random random, Path folder) {
        return run(plan, Map.of(Plans.SOURCE, input), random, folder);
    }

    /** Likewise for any sources, by their names. They have equally many partitions. */
    public static Outcome run(JobPlan plan, Map<String, List<List<String>>> input, Random random, Path folder) {
        Simulation simulation = new Simulation(random);
        try (Rig rig = new Rig(plan, folder, random.nextInt(4) > 0)) {
            simulation.start(
                    rig.withPartitions(input.get(plan.stages().get(0).name()).size(), 1 + random.nextInt(3)), input);
            int longest = input.values().stream()
                    .flatMap(List::stream)
                    .mapToInt(List::size)
                    .max()
                    .orElseThrow();
            return simulation.run(longest / TURNS_PER_SOURCE);
        } finally {
            simulation.sources.forEach(Runner::close);
            simulation.readers.forEach(Runner::close);
        }
    }

    private void start(Rig rig, Map<String, List<List<String>>> input) {
        for (Stage stage : rig.plan().stages()) {
            for (int partition = 0; partition < rig.partitions(stage.name()); partition++) {
                if (stage instanceof StatefulStage stateful) {
                    readers.add(new StatefulRunner(rig, broker, random, stateful, partition));
                } else {
                    sources.add(new SourceRunner(
                            rig,
                            broker,
                            random,
                            (SourceStage) stage,
                            partition,
                            input.get(stage.name()).get(partition)));
                }
            }
        }
    }

    private Outcome run(int linesPerTurn) {
        List<SourceRunner> unfinished = new ArrayList<>(sources);
        while (!unfinished.isEmpty()) {
            SourceRunner source = unfinished.get(random.nextInt(unfinished.size()));
            if (!takeTurn(source, 1 + 2 * linesPerTurn)) {
                source.finish(BARRIER);
                unfinished.remove(source);
            }
            takeTurn(readers.get(random.nextInt(readers.size())), 12);
        }
        for (StatefulRunner reader : readers) {
            int longestTurn = 2;
            while (takeTurn(reader, longestTurn)) {
                longestTurn += 1 + longestTurn / 2;
            }
            reader.checkAgainstAnUndisturbedRun();
            assertThat(reader.facts().barrier()).isEqualTo(BARRIER);
        }
        return new Outcome(
                broker.sink,
                readers.stream().mapToLong(reader -> reader.facts().lateRows()).sum());
    }

    /** Returns false once the runner has committed all that there is for it. */
    private boolean takeTurn(Runner runner, int longest) {
        for (int left = 1 + random.nextInt(longest); left > 0; left--) {
            if (!runner.advance()) {
                runner.commit();
                return false;
            }
            if (runner.isWithinARecord() && random.nextInt(3) == 0) {
                break;
            }
        }
        if (random.nextBoolean()) {
            runner.commit();
        }
        if (random.nextInt(5) == 0) {
            runner.crash();
        }
        return true;
    }
}
