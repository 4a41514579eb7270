package dev.millrace.bench.bids;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.bench.driver.Env;
import dev.millrace.bench.driver.Run;
import dev.millrace.bench.driver.Stopwatch;
import dev.millrace.bench.driver.Usage;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;

/**
 * Open-loop latency. Bid i has auction i, bidder i % KEYS, and as its price the microsecond at which it was due to be
 * sent, so a stalled sender cannot hide a delay. One thread sends, and the main one receives.
 */
public final class Latency {
    private static final int KEYS = 1000;
    private static final int RATE = 2000;
    private static final int BURST_RATE = 20_000;
    private static final int BURST = 3 * BURST_RATE;
    private static final int FIRST = KEYS + BURST + RATE * Env.number("WARM_SECONDS");
    private static final int TOTAL = FIRST + RATE * Env.number("SECONDS");
    private static final int IDLE_SECONDS = Env.number("IDLE_SECONDS");
    private static final int SETTLE_SECONDS = 15;
    private static final boolean EXACTLY_ONCE = Env.get("GUARANTEE").equals("exactly-once");

    private final Run run;
    private final Stopwatch watch = new Stopwatch();
    private final long[] due = new long[TOTAL];
    private final Bids bids = new Bids();
    private final Producer<byte[], byte[]> producer = Env.producer(Env.get("PRODUCER"));

    private final BitSet seen = new BitSet();
    private final int[] counts = new int[KEYS];
    private volatile int sent;
    private volatile int received;
    private long firstOutput;

    private Latency(Run run) {
        this.run = run;
    }

    public static void main(String[] args) throws Exception {
        Run.execute(args, run -> new Latency(run).measure());
    }

    private Map<String, Object> measure() throws Exception {
        send(KEYS, BURST_RATE);
        producer.flush();
        run.startJob();
        var sender = new FutureTask<>(this::drive);
        new Thread(sender).start();
        long nextCheck = 0;
        while (received < TOTAL) {
            var records = run.pollOutput();
            long now = watch.now();
            if (firstOutput == 0 && !records.isEmpty()) {
                firstOutput = System.currentTimeMillis();
            }
            for (var record : records) {
                accept(Run.JSON.readTree(record.value()), now);
            }
            if (now > nextCheck) {
                run.checkRunning();
                nextCheck = now + 1_000_000;
            }
        }
        Map<String, Object> figures = new HashMap<>(watch.percentiles());
        figures.put("cpu %", Math.round(sender.get() * 100));
        figures.put("rss MB", run.jobUsage().peakRssMb());
        figures.put("first s", run.secondsAfterStart(firstOutput));
        if (IDLE_SECONDS > 0) {
            figures.put("idle cpu %", idleCores() * 100);
        }
        return figures;
    }

    /** With the JIT compilers, once the last checkpoint has been taken. */
    private double idleCores() throws InterruptedException {
        TimeUnit.SECONDS.sleep(SETTLE_SECONDS);
        double before = run.jobUsage().cpu();
        TimeUnit.SECONDS.sleep(IDLE_SECONDS);
        run.checkRunning();
        return (run.jobUsage().cpu() - before) / IDLE_SECONDS;
    }

    /** Sends a burst for the JIT, then the steady load; returns the cores that the engine used under the steady load. */
    private double drive() throws InterruptedException {
        awaitAnswers();
        send(BURST, BURST_RATE);
        awaitAnswers();
        Usage before = run.jobUsage();
        long from = watch.now();
        send(TOTAL - sent, RATE);
        return run.jobUsage().workSince(before) * 1e6 / (watch.now() - from);
    }

    private void awaitAnswers() throws InterruptedException {
        while (received < sent) {
            Thread.sleep(10);
        }
    }

    private void send(int count, int rate) {
        long start = watch.now();
        for (long n = 0; n < count; n++) {
            int i = sent;
            due[i] = start + n * 1_000_000 / rate;
            sent = i + 1;
            watch.await(due[i]);
            producer.send(bids.record(new Bids.Bid(i, i % KEYS, due[i], System.currentTimeMillis())));
        }
    }

    /** A running count that skips values answers for every bid that it newly covers. */
    private void accept(JsonNode row, long now) {
        if (Env.WORKLOAD.equals("project")) {
            int i = (int) Digest.number(row, "auction");
            Run.require(i < sent && Digest.number(row, "price") == due[i], "wrong output: unknown bid");
            if (seen.get(i)) {
                Run.require(!EXACTLY_ONCE, "wrong output: duplicate");
            } else {
                arrive(i, now);
            }
            seen.set(i);
        } else {
            int key = (int) Digest.number(row, "bidder");
            int count = (int) Digest.number(row, "cnt");
            Run.require(key + (count - 1L) * KEYS < sent, "wrong output: count too high");
            while (counts[key] < count) {
                arrive(key + counts[key]++ * KEYS, now);
            }
        }
    }

    private void arrive(int i, long now) {
        if (i >= FIRST) {
            watch.record(now - due[i]);
        }
        received++;
    }
}
