package dev.millrace.bench.bids;

import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;

import dev.millrace.bench.driver.Env;
import dev.millrace.bench.driver.Run;
import dev.millrace.bench.driver.Sample;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;

/**
 * Loads the warm-up bids, then the measured bids in a transaction that stays open. Committing it releases the whole
 * backlog at once to a warm engine, and no load generator runs during the measurement.
 */
public final class Throughput {
    private static final int RECORDS = wholeWindows(Env.number("RECORDS"));
    private static final int WARM_UP = wholeWindows(RECORDS / 4);
    private static final long POLL_MS = 250;
    private static final long STILL_MS = 15_000;
    private static final long GIVE_UP_MS = 45_000;

    private final Run run;
    private final Bids bids = new Bids();
    private final Digest expected = new Digest();
    private final Digest actual = new Digest();
    private long firstAppend = Long.MAX_VALUE;
    private long lastAppend;

    private Throughput(Run run) {
        this.run = run;
    }

    public static void main(String[] args) throws Exception {
        Run.execute(args, run -> new Throughput(run).measure());
    }

    private Map<String, Object> measure() throws Exception {
        var producer = Env.loader();
        Digest.Value warm = load(producer, WARM_UP);
        producer.commitTransaction();
        Digest.Value all = load(producer, RECORDS);

        run.startJob();
        await(warm);
        Sample from = run.sample();
        producer.commitTransaction();
        Sample to = await(all);

        double jobCpu = to.job().workSince(from.job());
        double brokerCpu = to.broker().workSince(from.broker());
        return Map.ofEntries(
                Map.entry("rec/cpu-s", Math.round(RECORDS / jobCpu)),
                Map.entry("+broker", Math.round(RECORDS / (jobCpu + brokerCpu))),
                Map.entry("wall rec/s", RECORDS * 1000L / (lastAppend - from.at())),
                Map.entry("jit s", to.job().jit() - from.job().jit()),
                Map.entry("rss MB", to.job().peakRssMb()),
                Map.entry("first s", run.secondsAfterStart(firstAppend)),
                Map.entry("rows", all.rows()));
    }

    private Digest.Value load(Producer<byte[], byte[]> producer, int count) {
        producer.beginTransaction();
        for (int i = 0; i < count; i++) {
            var bid = bids.next();
            expected.input(bid);
            producer.send(bids.record(bid));
        }
        producer.flush();
        return expected.value();
    }

    /**
     * Waits until the committed output matches, and returns the sample taken when its last commit was seen. The
     * output is read only while the engine is idle with no open transaction, so checking does not compete with it.
     */
    private Sample await(Digest.Value goal) throws Exception {
        long committed = run.outputEnd(READ_COMMITTED);
        Sample previous = run.sample();
        Sample lastCommit = previous;
        long busyAt = previous.at();
        while (true) {
            Thread.sleep(POLL_MS);
            run.checkRunning();
            long stable = run.outputEnd(READ_COMMITTED);
            Sample now = run.sample();
            if (stable != committed) {
                lastCommit = now;
            }
            if (stable != committed || now.isBusySince(previous)) {
                busyAt = now.at();
            }
            committed = stable;
            previous = now;
            // An engine that spins when it has nothing to do is still checked, once its output has long stood still.
            boolean idle = now.at() - busyAt >= 2 * POLL_MS || now.at() - lastCommit.at() > STILL_MS;
            if (idle && stable == run.outputEnd(READ_UNCOMMITTED)) {
                run.readOutput(this::accept);
                if (actual.value().equals(goal) && stable == run.outputEnd(READ_UNCOMMITTED)) {
                    return lastCommit;
                }
                Run.require(
                        actual.value().rows() <= goal.rows() && now.at() - lastCommit.at() < GIVE_UP_MS,
                        "wrong output: expected " + goal + ", got " + actual.value());
            }
        }
    }

    private void accept(ConsumerRecord<byte[], byte[]> record) throws IOException {
        Run.require(record.value() != null, "wrong output: a tombstone");
        actual.output(Run.JSON.readTree(record.value()));
        firstAppend = Math.min(firstAppend, record.timestamp());
        lastAppend = Math.max(lastAppend, record.timestamp());
    }

    private static int wholeWindows(int records) {
        return Math.max(1, records / Bids.PER_WINDOW) * Bids.PER_WINDOW;
    }
}
