"""What a query is to the engines that speak SQL, and the queries of all benchmarks but Nexmark."""
from dataclasses import dataclass

BIGINTS = "id auction bidder price seller category initial_bid reserve amount".split()
TYPES = dict.fromkeys(BIGINTS, "BIGINT") | dict.fromkeys(["ts", "expires"], "TIMESTAMP")
PROCTIME = "arrival"


@dataclass(frozen=True)
class Query:
    reads: dict[str, str]  # of each source, only the columns that the SQL reads, so that parsers skip the rest
    sql: str
    key: str = ""  # the columns that identify a row of an updating result
    delay_ms: int = 0  # gives every source a watermark on ts
    labels: bool = False  # it joins the lookup table
    stateful: bool = True
    totalled: str = ""  # for a result that depends on the clock: the column that adds up to the number of records
    scale: int = 1  # multiplies the input, so that a cheap query runs long enough to be measured


def column_type(name):
    return TYPES.get(name, "STRING")


BIDS = {
    "filter": Query({"bids": "auction price"}, "SELECT auction, price FROM bids WHERE MOD(auction, 123) = 0",
                    stateful=False),
    "project": Query({"bids": "auction bidder price ts"}, "SELECT auction, bidder, price, ts FROM bids", stateful=False),
    "window": Query({"bids": "auction price ts"}, """
        SELECT auction, window_start, COUNT(*) AS cnt, SUM(price) AS total
        FROM TABLE(TUMBLE(TABLE bids, DESCRIPTOR(ts), INTERVAL '10' SECOND))
        GROUP BY auction, window_start, window_end""", delay_ms=1),
    "groupby": Query({"bids": "bidder price"}, """
        SELECT bidder, COUNT(*) AS cnt, SUM(price) AS total, MAX(price) AS top FROM bids GROUP BY bidder""",
                     key="bidder"),
}

LARGE_STATE = Query({"visit": "token amount"}, """
    SELECT token, COUNT(*) AS cnt, SUM(amount) AS total, MAX(amount) AS top FROM visit GROUP BY token""", key="token")
LARGE_STATE_ROW_BYTES = 128 + 3 * 8
