package dev.millrace.bench.bids;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.bench.driver.Env;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;

/** A row count and an order-independent checksum, built from the input (expected) or the output (actual). */
final class Digest {
    record Value(long rows, long checksum) {}

    private final long[] latest = new long[Bids.BIDDERS];
    private final long[][] byBidder = new long[Bids.BIDDERS][];
    private final Map<Long, long[]> byAuction = new HashMap<>();
    private long rows;
    private long checksum;
    private long windowStart;

    Value value() {
        return new Value(rows, checksum);
    }

    /** The reference implementation of each workload. */
    void input(Bids.Bid bid) {
        switch (Env.WORKLOAD) {
            case "filter" -> {
                if (bid.auction() % 123 == 0) {
                    add(1, hash(bid.auction(), bid.price()));
                }
            }
            case "project" -> add(1, hash(bid.auction(), bid.bidder(), bid.price(), bid.ts()));
            case "window" -> {
                if (bid.ts() >= windowStart + Bids.WINDOW_MS) {
                    byAuction.forEach((auction, acc) -> add(1, hash(auction, windowStart, acc[0], acc[1])));
                    byAuction.clear();
                    windowStart = bid.ts() - bid.ts() % Bids.WINDOW_MS;
                }
                accumulate(byAuction.computeIfAbsent(bid.auction(), a -> new long[3]), bid.price());
            }
            default -> {
                int bidder = (int) bid.bidder();
                if (byBidder[bidder] == null) {
                    byBidder[bidder] = new long[3];
                }
                long[] acc = accumulate(byBidder[bidder], bid.price());
                upsert(bidder, hash(bidder, acc[0], acc[1], acc[2]));
            }
        }
    }

    void output(JsonNode row) {
        switch (Env.WORKLOAD) {
            case "filter" -> add(1, hash(number(row, "auction"), number(row, "price")));
            case "project" ->
                add(1, hash(number(row, "auction"), number(row, "bidder"), number(row, "price"), millis(row, "ts")));
            case "window" ->
                add(
                        1,
                        hash(
                                number(row, "auction"),
                                millis(row, "window_start"),
                                number(row, "cnt"),
                                number(row, "total")));
            default ->
                upsert(
                        (int) number(row, "bidder"),
                        hash(number(row, "bidder"), number(row, "cnt"), number(row, "total"), number(row, "top")));
        }
    }

    static long number(JsonNode row, String field) {
        return row.required(field).longValue();
    }

    /** Reads "yyyy-MM-dd HH:mm:ss[.S[S[S]]]" as UTC. Flink drops trailing zeros; Millrace adds a T and a Z. */
    private static long millis(JsonNode row, String field) {
        String text = row.required(field).asText();
        String s = text + (text.length() == 19 ? ".000" : "00");
        long day =
                LocalDate.of(digits(s, 0, 4), digits(s, 5, 7), digits(s, 8, 10)).toEpochDay();
        return (((day * 24 + digits(s, 11, 13)) * 60 + digits(s, 14, 16)) * 60 + digits(s, 17, 19)) * 1000
                + digits(s, 20, 23);
    }

    private static int digits(String s, int from, int to) {
        return Integer.parseInt(s, from, to, 10);
    }

    private static long[] accumulate(long[] acc, long price) {
        acc[0]++;
        acc[1] += price;
        acc[2] = Math.max(acc[2], price);
        return acc;
    }

    private void add(long moreRows, long hash) {
        rows += moreRows;
        checksum += hash;
    }

    private void upsert(int key, long hash) {
        add(latest[key] == 0 ? 1 : 0, hash - latest[key]);
        latest[key] = hash;
    }

    /** Never zero, which marks an absent key. */
    private static long hash(long... fields) {
        long h = 1;
        for (long field : fields) {
            h = (h + field) * 0x9E3779B97F4A7C15L;
            h ^= h >>> 29;
        }
        return h == 0 ? 1 : h;
    }
}
