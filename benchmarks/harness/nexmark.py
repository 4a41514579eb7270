"""Nexmark's queries. Both engines get the same text, and every result but q12's is determined by the input.

Bids are partitioned by auction, so those of one auction arrive in order, which settles ties between them.
"""
from .queries import Query

DELAY_MS = 4000
BID = "auction bidder price channel url ts extra"
DAY = "DATE_FORMAT(ts, 'yyyy-MM-dd')"
PRICE_BANDS = {"low": "price < 10000", "middle": "price >= 10000 AND price < 1000000", "high": "price >= 1000000"}
IN_TIME = "auction a JOIN bid b ON b.auction = a.id AND b.ts BETWEEN a.ts AND a.expires"


def tumble(source, time="ts"):
    return f"TABLE(TUMBLE(TABLE {source}, DESCRIPTOR({time}), INTERVAL '10' SECOND))"


def by_band(aggregate, name):
    """The aggregate over all bids, and over those of each band of prices."""
    return ", ".join([f"{aggregate} AS {name}",
                      *(f"{aggregate} FILTER (WHERE {test}) AS {band}_{name}" for band, test in PRICE_BANDS.items())])


STATISTICS = ", ".join([by_band("COUNT(*)", "bids"), by_band("COUNT(DISTINCT bidder)", "bidders"),
                        by_band("COUNT(DISTINCT auction)", "auctions")])


def stateless(columns, sql, **more):
    return Query({"bid": columns}, sql, stateful=False, scale=3, **more)


QUERIES = {
    # Bids, as they are.
    "q0": stateless("auction bidder price ts extra", "SELECT auction, bidder, price, ts, extra FROM bid"),
    # Prices in another currency.
    "q1": stateless("auction bidder price ts extra",
                    "SELECT auction, bidder, price * 0.908 AS euros, ts, extra FROM bid"),
    # The bids on a few auctions.
    "q2": stateless("auction price", "SELECT auction, price FROM bid WHERE MOD(auction, 123) = 0"),
    # Who sells in one category, in three states.
    "q3": Query({"auction": "id seller category", "person": "id name city state"}, """
        SELECT p.name, p.city, p.state, a.id AS auction
        FROM person p JOIN auction a ON a.seller = p.id
        WHERE p.state IN ('CA', 'ID', 'OR') AND a.category = 10""", scale=15),
    # The mean winning price of each category.
    "q4": Query({"auction": "id category ts expires", "bid": "auction price ts"}, f"""
        WITH won AS (SELECT a.id, a.category, MAX(b.price) AS price FROM {IN_TIME} GROUP BY a.id, a.category)
        SELECT category, AVG(price) AS mean FROM won GROUP BY category""", key="category"),
    # Every 2 s, the auction with the most bids in the last 10 s.
    "q5": Query({"bid": "auction ts"}, """
        WITH counted AS (
          SELECT window_start, window_end, auction, COUNT(*) AS bids
          FROM TABLE(HOP(TABLE bid, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '10' SECOND))
          GROUP BY window_start, window_end, auction),
        ranked AS (
          SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY bids DESC, auction) AS place
          FROM counted)
        SELECT window_end, auction, bids FROM ranked WHERE place <= 1""", delay_ms=DELAY_MS, scale=2),
    # The mean winning price of each seller's last ten auctions. Neither engine has OVER on updating rows.
    "q6": Query({"auction": "id seller ts expires", "bid": "auction price ts"}, f"""
        WITH won AS (
          SELECT a.id, a.seller, a.expires, MAX(b.price) AS price FROM {IN_TIME} GROUP BY a.id, a.seller, a.expires),
        ranked AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY seller ORDER BY expires DESC, id DESC) AS place FROM won)
        SELECT seller, AVG(price) AS mean FROM ranked WHERE place <= 10 GROUP BY seller""", key="seller"),
    # The highest bids of every 10 s.
    "q7": Query({"bid": "auction bidder price ts extra"}, f"""
        WITH highest AS (
          SELECT window_time AS closed, MAX(price) AS price FROM {tumble("bid")}
          GROUP BY window_start, window_end, window_time)
        SELECT b.auction, b.bidder, b.price, b.ts, b.extra
        FROM bid b JOIN highest h
          ON b.price = h.price AND b.ts > h.closed - INTERVAL '10' SECOND AND b.ts <= h.closed""", delay_ms=DELAY_MS),
    # Who joined and opened an auction in the same 10 s.
    "q8": Query({"person": "id name ts", "auction": "seller ts"}, f"""
        WITH joined AS (
          SELECT window_start, window_end, id, name FROM {tumble("person")} GROUP BY window_start, window_end, id, name),
        selling AS (
          SELECT window_start, window_end, seller FROM {tumble("auction")} GROUP BY window_start, window_end, seller)
        SELECT j.id, j.name, j.window_start AS since
        FROM joined j JOIN selling s
          ON s.seller = j.id AND s.window_start = j.window_start AND s.window_end = j.window_end""",
                delay_ms=DELAY_MS, scale=15),
    # Each auction with its winning bid.
    "q9": Query({"auction": "id item description initial_bid reserve ts expires seller category extra",
                 "bid": "auction bidder price ts extra"}, f"""
        WITH ranked AS (
          SELECT a.*, b.bidder, b.price, b.ts AS bid_ts, b.extra AS bid_extra,
            ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.price DESC, b.ts, b.bidder) AS place
          FROM {IN_TIME})
        SELECT id, item, description, initial_bid, reserve, ts, expires, seller, category, extra,
          bidder, price, bid_ts, bid_extra
        FROM ranked WHERE place <= 1""", key="id"),
    # Bids with the day and minute by which an archive would file them.
    "q10": stateless("auction bidder price ts extra", f"""
        SELECT auction, bidder, price, ts, extra, {DAY} AS bid_day, DATE_FORMAT(ts, 'HH:mm') AS bid_minute FROM bid"""),
    # The bids in each of a bidder's sessions.
    "q11": Query({"bid": "bidder ts"}, """
        SELECT bidder, window_start, window_end, COUNT(*) AS bids
        FROM TABLE(SESSION(TABLE bid PARTITION BY bidder, DESCRIPTOR(ts), INTERVAL '10' SECOND))
        GROUP BY bidder, window_start, window_end""", delay_ms=DELAY_MS),
    # Each bidder's bids in 10 s of processing time.
    "q12": Query({"bid": "bidder arrival"}, f"""
        SELECT bidder, window_start, window_end, COUNT(*) AS bids FROM {tumble("bid", "arrival")}
        GROUP BY bidder, window_start, window_end""", totalled="bids", scale=2),
    # Bids with a label from a lookup table.
    "q13": stateless("auction bidder price ts arrival", """
        SELECT b.auction, b.bidder, b.price, b.ts, l.label
        FROM bid b JOIN labels FOR SYSTEM_TIME AS OF b.arrival AS l ON l.id = MOD(b.auction, 10000)""", labels=True),
    # Some arithmetic, and some work on times and strings.
    "q14": stateless("auction bidder price ts extra", """
        SELECT auction, bidder, price * 0.908 AS euros,
          CASE WHEN HOUR(ts) BETWEEN 8 AND 18 THEN 'day' WHEN HOUR(ts) NOT BETWEEN 7 AND 19 THEN 'night'
            ELSE 'twilight' END AS time_of_day,
          ts, extra, CHAR_LENGTH(extra) - CHAR_LENGTH(REPLACE(extra, 'c', '')) AS letters_c
        FROM bid WHERE price * 0.908 > 1000000 AND price * 0.908 < 50000000"""),
    # Each day's bids, bidders and auctions, by band of prices.
    "q15": Query({"bid": "auction bidder price ts"}, f"""
        SELECT bid_day, {STATISTICS} FROM (SELECT *, {DAY} AS bid_day FROM bid) GROUP BY bid_day""", key="bid_day"),
    # The same for each channel.
    "q16": Query({"bid": "auction bidder price channel ts"}, f"""
        SELECT channel, bid_day, MAX(DATE_FORMAT(ts, 'HH:mm')) AS last_minute, {STATISTICS}
        FROM (SELECT *, {DAY} AS bid_day FROM bid) GROUP BY channel, bid_day""", key="channel bid_day"),
    # Each auction's bids and prices of a day.
    "q17": Query({"bid": "auction price ts"}, f"""
        SELECT auction, bid_day, {by_band("COUNT(*)", "bids")},
          MIN(price) AS lowest, MAX(price) AS highest, AVG(price) AS mean, SUM(price) AS total
        FROM (SELECT *, {DAY} AS bid_day FROM bid) GROUP BY auction, bid_day""", key="auction bid_day", scale=2),
    # Each bidder's last bid on each auction.
    "q18": Query({"bid": BID}, """
        SELECT auction, bidder, price, channel, url, ts, extra
        FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY bidder, auction ORDER BY ts DESC) AS place FROM bid)
        WHERE place <= 1""", key="bidder auction", delay_ms=DELAY_MS),
    # Each auction's ten highest bids.
    "q19": Query({"bid": BID}, """
        SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY auction ORDER BY price DESC) AS place FROM bid)
        WHERE place <= 10""", key="auction place"),
    # The bids of one category, each with its auction.
    "q20": Query({"auction": "id item description initial_bid reserve ts expires seller category extra", "bid": BID}, """
        SELECT b.*, a.item, a.description, a.initial_bid, a.reserve, a.ts AS opened, a.expires, a.seller, a.category,
          a.extra AS auction_extra
        FROM bid b JOIN auction a ON b.auction = a.id WHERE a.category = 10"""),
    # Bids with their channel's id, which is fixed for the large channels and in the URL for others.
    "q21": stateless("auction bidder price channel url", """
        SELECT * FROM (
          SELECT auction, bidder, price, channel,
            CASE LOWER(channel) WHEN 'search' THEN '0' WHEN 'social' THEN '1' WHEN 'mail' THEN '2' WHEN 'app' THEN '3'
              ELSE REGEXP_EXTRACT(url, '[?&]channel_id=([^&]*)', 1) END AS channel_id
          FROM bid)
        WHERE channel_id IS NOT NULL"""),
    # Bids with the folders of their URL.
    "q22": stateless("auction bidder price channel url", """
        SELECT auction, bidder, price, channel, SPLIT_INDEX(url, '/', 3) AS folder1, SPLIT_INDEX(url, '/', 4) AS folder2,
          SPLIT_INDEX(url, '/', 5) AS folder3
        FROM bid"""),
}
