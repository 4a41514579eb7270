package dev.millrace.worker.errand;

import dev.millrace.connectors.kafka.Cluster;
import dev.millrace.connectors.kafka.Position;
import dev.millrace.worker.record.JobFolder;
import dev.millrace.worker.record.JobRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Parks a stopped job's positions in its record, since brokers forget the offsets of a group that stays empty. */
public final class Seal {
    private static final Duration RECHECK = Duration.ofMillis(100);

    private Seal() {}

    /**
     * Waits until no worker is left, since one could commit past what is parked and delete the checkpoints that it names.
     *
     * @return false if some worker was still there when patience ran out; nothing is parked then
     */
    public static boolean run(JobFolder folder, Cluster cluster, InstantSource clock, Duration patience) {
        JobRecord record = folder.read().orElse(null);
        if (record == null || record.parked() != null) {
            return true;
        }
        Instant deadline = clock.instant().plus(patience);
        while (record.stages().values().stream()
                .anyMatch(stage -> cluster.describeGroup(stage.group()).members() > 0)) {
            if (clock.instant().isAfter(deadline)) {
                return false;
            }
            LockSupport.parkNanos(RECHECK.toNanos());
        }
        Map<String, Map<Integer, Position>> positions = new HashMap<>();
        record.stages()
                .forEach((name, stage) -> positions.put(name, cluster.committed(stage.group(), stage.topic(), true)));
        folder.write(record.knowing(positions).withParked(new JobRecord.Parked(clock.millis(), positions)));
        return true;
    }
}
