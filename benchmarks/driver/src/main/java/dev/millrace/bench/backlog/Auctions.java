package dev.millrace.bench.backlog;

import dev.millrace.bench.driver.Env;
import dev.millrace.bench.driver.Run;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Nexmark's auction site. Of every 50 events, one is a new person, three are auctions and 46 are bids, and 10,000 events
 * make a second. Each kind has its topic, and is written only if the query reads it. An event depends on its number alone.
 */
final class Auctions implements Input {
    private static final int ROUND = 50;
    private static final int AUCTIONS_A_ROUND = 3;
    private static final int EVENTS_A_MILLI = 10;
    private static final long FIRST_ID = 1000;
    private static final int ACTIVE_PEOPLE = 1000;
    private static final int OPEN_AUCTIONS = 100;
    /** An event may name a person or an auction that is this many ids from being announced. */
    private static final int LEAD = 10;
    /** The hot seller, bidder and auction change after this many new ids. */
    private static final int HOT_FOR = 100;
    /** The time in which OPEN_AUCTIONS new ones appear, and an auction's mean length. */
    private static final int AUCTION_MILLIS = OPEN_AUCTIONS * ROUND / AUCTIONS_A_ROUND / EVENTS_A_MILLI;
    /** Shortly before midnight, so that queries by day and by hour see more than one. */
    private static final long START = Instant.parse("2026-01-01T23:58:30Z").toEpochMilli();

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);
    private static final List<String> GIVEN_NAMES =
            List.of("Ada", "Bruno", "Chen", "Dalia", "Emeka", "Freya", "Goran", "Hana", "Ines", "Jamal");
    private static final List<String> SURNAMES =
            List.of("Alvarez", "Brandt", "Costa", "Dubois", "Eriksen", "Fujita", "Gupta", "Haddad", "Ivanova");
    private static final List<String> CITIES =
            List.of("Eugene", "Nampa", "Fresno", "Spokane", "Tucson", "Casper", "Salem", "Oakland", "Tacoma");
    private static final List<String> STATES = List.of("OR", "ID", "CA", "WA", "AZ", "WY");
    private static final List<String> HOT_CHANNELS = List.of("Search", "Social", "Mail", "App");
    private static final int CHANNELS = 10_000;

    private final String letters =
            new String(new SplittableRandom(1).ints(1 << 16, 'a', 'z' + 1).toArray(), 0, 1 << 16);
    private final @Nullable String people = topicIfRead("person");
    private final @Nullable String auctions = topicIfRead("auction");
    private final @Nullable String bids = topicIfRead("bid");
    private final StringBuilder json = new StringBuilder();
    private final long measuredRounds;
    private long round;
    private SplittableRandom random = new SplittableRandom(0);
    private long now;
    private String nowText = "";

    Auctions(long events) {
        measuredRounds = events / ROUND;
    }

    @Override
    public void warmUp(Loader loader) {
        rounds(loader, measuredRounds / 2);
    }

    /** Ends with a round for each partition an hour later, so that every engine closes all earlier windows. */
    @Override
    public void measured(Loader loader) {
        rounds(loader, measuredRounds);
        for (int partition = 0; partition < Env.PARTITIONS; partition++) {
            round(loader, partition, START + 3_600_000);
        }
    }

    private void rounds(Loader loader, long count) {
        for (long i = 0; i < count; i++) {
            round(loader, null, START);
        }
    }

    private void round(Loader loader, @Nullable Integer partition, long origin) {
        for (int place = 0; place < ROUND; place++) {
            String topic = place == 0 ? people : place <= AUCTIONS_A_ROUND ? auctions : bids;
            if (topic != null) {
                begin(round * ROUND + place, origin);
                long key = place == 0 ? person() : place <= AUCTIONS_A_ROUND ? auction(place - 1) : bid();
                loader.send(topic, partition, key, json);
            }
        }
        round++;
    }

    private void begin(long event, long origin) {
        random = new SplittableRandom(event);
        long time = origin + event / EVENTS_A_MILLI;
        if (time != now) {
            now = time;
            nowText = TIME.format(Instant.ofEpochMilli(time));
        }
        json.setLength(0);
    }

    private long person() {
        long id = FIRST_ID + round;
        json.append("{\"id\":").append(id);
        field("name")
                .append(oneOf(GIVEN_NAMES))
                .append(' ')
                .append(oneOf(SURNAMES))
                .append('"');
        field("email").append(word(7)).append('@').append(word(5)).append(".example\"");
        field("card")
                .append(random.nextLong(1_000_000_000_000_000L, 10_000_000_000_000_000L))
                .append('"');
        field("city").append(oneOf(CITIES)).append('"');
        field("state").append(oneOf(STATES)).append('"');
        end(130);
        return id;
    }

    private long auction(int ofRound) {
        long id = FIRST_ID + round * AUCTIONS_A_ROUND + ofRound;
        long seller = random.nextInt(4) > 0 ? hot(round) : recent(round, ACTIVE_PEOPLE);
        long initial = price();
        json.append("{\"id\":").append(id).append(",\"seller\":").append(seller);
        json.append(",\"category\":").append(10 + random.nextInt(5));
        json.append(",\"initial_bid\":").append(initial).append(",\"reserve\":").append(initial + price());
        field("item").append(word(3 + random.nextInt(17))).append('"');
        field("description").append(word(3 + random.nextInt(97))).append('"');
        field("expires")
                .append(TIME.format(Instant.ofEpochMilli(now + 1 + random.nextInt(2 * AUCTION_MILLIS))))
                .append('"');
        end(390);
        return id;
    }

    private long bid() {
        long newestAuction = (round + 1) * AUCTIONS_A_ROUND - 1;
        long auction = random.nextBoolean() ? hot(newestAuction) : recent(newestAuction, OPEN_AUCTIONS);
        // The hot bidder is the person after the hot seller.
        long bidder = random.nextInt(4) > 0 ? hot(round) + 1 : recent(round, ACTIVE_PEOPLE);
        json.append("{\"auction\":").append(auction).append(",\"bidder\":").append(bidder);
        json.append(",\"price\":").append(price());
        boolean hotChannel = random.nextBoolean();
        int channel = random.nextInt(hotChannel ? HOT_CHANNELS.size() : CHANNELS);
        field("channel")
                .append(hotChannel ? HOT_CHANNELS.get(channel) : "channel-" + channel)
                .append('"');
        field("url").append("https://auctions.example");
        for (int folder = 0; folder < 3; folder++) {
            int at = channel * 6 + folder * 2;
            json.append('/').append(letters, at, at + 5);
        }
        json.append("/item.htm?query=1");
        if (!hotChannel && channel % 10 != 0) {
            json.append("&channel_id=").append(channel);
        }
        json.append('"');
        end(68);
        return auction;
    }

    /** The padding brings the data of a person to about 200 bytes, an auction's to 500, and a bid's, without channel and URL, to 100. */
    private void end(int padding) {
        field("ts").append(nowText).append('"');
        field("extra")
                .append(word(padding * 4 / 5 + random.nextInt(padding * 2 / 5)))
                .append("\"}");
    }

    private StringBuilder field(String name) {
        return json.append(",\"").append(name).append("\":\"");
    }

    private static long hot(long newest) {
        return FIRST_ID + newest / HOT_FOR * HOT_FOR;
    }

    private long recent(long newest, int count) {
        return FIRST_ID + random.nextLong(Math.max(0, newest + 1 - count), newest + 1 + LEAD);
    }

    /** In cents, from a dollar to a million, with each order of magnitude as likely. */
    private long price() {
        return Math.round(100 * StrictMath.pow(10, 6 * random.nextDouble()));
    }

    private String word(int length) {
        int at = random.nextInt(letters.length() - length);
        return letters.substring(at, at + length);
    }

    private String oneOf(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static @Nullable String topicIfRead(String source) {
        return Run.SOURCES.contains(source) ? Env.topic(source) : null;
    }
}
