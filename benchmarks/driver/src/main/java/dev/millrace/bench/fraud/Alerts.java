package dev.millrace.bench.fraud;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.bench.driver.Env;
import dev.millrace.bench.driver.Run;
import dev.millrace.bench.driver.Stopwatch;
import java.io.IOException;
import java.time.Instant;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The time from a large payment's being due to be sent until its alert is read. Each card makes ten payments: two tiny ones, seven
 * ordinary ones, and a large one whose amount tells the card's number.
 */
public final class Alerts {
    private static final int RATE = 2000;
    private static final int PER_CARD = 10;
    private static final int LARGE = 500;
    private static final int FIRST = RATE * Env.number("WARM_SECONDS") / PER_CARD;
    private static final int CARDS = FIRST + RATE * Env.number("SECONDS") / PER_CARD;

    /** Their payments move the watermark past those of the cards that count. */
    private static final int TRAILING_CARDS = 10;

    private final Run run;
    private final Stopwatch watch = new Stopwatch();
    private final Instant start = Instant.now();
    private final BitSet alerted = new BitSet();

    private Alerts(Run run) {
        this.run = run;
    }

    public static void main(String[] args) throws Exception {
        Run.execute(args, run -> new Alerts(run).measure());
    }

    private Map<String, Object> measure() throws Exception {
        run.startJob();
        var sender = new FutureTask<>(this::send, true);
        new Thread(sender).start();
        while (alerted.nextClearBit(0) < CARDS) {
            var records = run.pollOutput();
            long now = watch.now();
            for (var record : records) {
                accept(record.value(), now);
            }
            run.checkRunning();
        }
        sender.get();
        return watch.percentiles();
    }

    private void send() {
        try (Producer<byte[], byte[]> producer = Env.producer(Env.get("PRODUCER"))) {
            for (int i = 0; i < (CARDS + TRAILING_CARDS) * PER_CARD; i++) {
                int card = i / PER_CARD;
                int place = i % PER_CARD;
                int amount = place < 2 ? 1 : place < PER_CARD - 1 ? 40 : LARGE + card;
                String json = "{\"card\":\"" + (4_000_000_000_000_000L + card) + "\",\"amount\":" + amount
                        + ",\"ts\":\"" + start.plusMillis(due(i) / 1000) + "\"}";
                watch.await(due(i));
                producer.send(
                        new ProducerRecord<>(Env.topic("payments"), i % Env.PARTITIONS, null, json.getBytes(US_ASCII)));
            }
        }
    }

    private static long due(int payment) {
        return payment * 1_000_000L / RATE;
    }

    private void accept(byte[] json, long now) throws IOException {
        JsonNode alert = Run.JSON.readTree(json);
        int card = alert.required("amount").intValue() - LARGE;
        boolean right = card >= 0
                && alert.required("card").asText().endsWith("*%04d".formatted(card % 10_000))
                && alert.required("probes").intValue() == 2;
        Run.require(right && !alerted.get(card), "wrong or repeated output: " + alert);
        alerted.set(card);
        if (card >= FIRST && card < CARDS) {
            watch.record(now - due(card * PER_CARD + PER_CARD - 1));
        }
    }
}
