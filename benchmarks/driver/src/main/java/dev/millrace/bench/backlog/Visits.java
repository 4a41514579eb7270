package dev.millrace.bench.backlog;

import dev.millrace.bench.driver.Env;
import java.util.Base64;
import java.util.SplittableRandom;

/** The input for large state. The warm-up has each key once, and the measured records draw their keys uniformly. */
final class Visits implements Input {
    /** As Base64, 128 characters that no store can compress by much. */
    private static final int TOKEN_BYTES = 96;

    private final String topic = Env.topic("visit");
    private final SplittableRandom random = new SplittableRandom(42);
    private final byte[] token = new byte[TOKEN_BYTES];
    private final long keys;
    private final long records;
    private long sent;

    Visits(long keys, long records) {
        this.keys = keys;
        this.records = records;
    }

    @Override
    public void warmUp(Loader loader) {
        for (long key = 0; key < keys; key++) {
            send(loader, key);
        }
    }

    @Override
    public void measured(Loader loader) {
        for (long i = 0; i < records; i++) {
            send(loader, random.nextLong(keys));
        }
    }

    private void send(Loader loader, long key) {
        new SplittableRandom(key).nextBytes(token);
        String text = Base64.getUrlEncoder().encodeToString(token);
        loader.send(topic, null, sent++, "{\"token\":\"" + text + "\",\"amount\":" + random.nextInt(10_000) + "}");
    }
}
