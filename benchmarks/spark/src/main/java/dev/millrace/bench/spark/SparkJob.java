package dev.millrace.bench.spark;

import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/** The latency workloads in Spark's real-time mode, which writes to Kafka at least once. */
public final class SparkJob {
    private static final Map<String, String> QUERIES = Map.of(
            "project", "SELECT to_json(struct(auction, bidder, price, ts)) AS value FROM bids",
            "groupby", """
                    SELECT CAST(bidder AS STRING) AS key, to_json(struct(bidder, cnt, total, top)) AS value
                    FROM (SELECT bidder, COUNT(*) cnt, SUM(price) total, MAX(price) top FROM bids GROUP BY bidder)""");

    private SparkJob() {}

    public static void main(String[] args) throws Exception {
        SparkSession spark = SparkSession.builder()
                .master("local[8]") // real-time mode needs a slot for every task of every stage at once
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "WARN")
                .config("spark.shuffle.streaming.networkBufferMaxWaitTimeMs", 1)
                .config("spark.sql.warehouse.dir", env("DIR") + "/warehouse")
                .config("spark.sql.shuffle.partitions", env("PARALLELISM"))
                .config(
                        "spark.sql.streaming.stateStore.providerClass",
                        "org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider")
                .getOrCreate();
        spark.readStream()
                .format("kafka")
                .options(client("CONSUMER"))
                .option("subscribe", env("INPUT"))
                .option("startingOffsets", "earliest")
                .load()
                .selectExpr("from_json(CAST(value AS STRING), 'auction LONG, bidder LONG, price LONG, ts STRING') bid")
                .select("bid.*")
                .createTempView("bids");
        spark.sql(QUERIES.get(env("WORKLOAD")))
                .writeStream()
                .format("kafka")
                .options(client("PRODUCER"))
                .option("topic", env("OUTPUT"))
                .option("checkpointLocation", env("DIR") + "/checkpoints")
                .outputMode("update")
                .trigger(Trigger.RealTime("5 minutes"))
                .start()
                .awaitTermination();
    }

    private static Map<String, String> client(String name) {
        Map<String, String> options = new HashMap<>(Map.of("kafka.bootstrap.servers", env("BOOTSTRAP")));
        for (String setting : env(name).split(",")) {
            String[] pair = setting.split("=", 2);
            options.put("kafka." + pair[0], pair[1]);
        }
        return options;
    }

    private static String env(String name) {
        return System.getenv("BENCH_" + name);
    }
}
