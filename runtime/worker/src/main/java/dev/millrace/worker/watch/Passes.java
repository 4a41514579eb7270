package dev.millrace.worker.watch;

import dev.millrace.connectors.kafka.Position;
import dev.millrace.worker.record.CommitMetadata;
import dev.millrace.worker.record.JobRecord;
import dev.millrace.worker.record.StageTopic;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** An AvailableNow pass is complete once every task of every stage has committed its barrier. */
public final class Passes {
    private Passes() {}

    /** Whether the record was sealed at or after the time, in epoch milliseconds, with its pass complete. */
    public static boolean completedSince(JobRecord record, long time) {
        JobRecord.Parked parked = record.parked();
        JobRecord.Pass pass = record.pass();
        return parked != null
                && pass != null
                && parked.at() >= time
                && isComplete(record, pass, stage -> parked.positions().getOrDefault(stage, Map.of()));
    }

    /** @param committed gives a stage's positions; it is asked no further than the first stage that is behind */
    static boolean isComplete(
            JobRecord record, JobRecord.Pass pass, Function<String, Map<Integer, Position>> committed) {
        return record.stages().entrySet().stream().allMatch(entry -> {
            StageTopic stage = entry.getValue();
            List<JobRecord.End> ends = pass.ends().get(entry.getKey());
            Map<Integer, Position> positions = committed.apply(entry.getKey());
            return IntStream.range(0, ends == null ? stage.knownPartitions() : ends.size())
                    .allMatch(partition -> {
                        Position position = positions.get(partition);
                        return position != null
                                && CommitMetadata.of(position, stage.topic(), partition)
                                                .facts()
                                                .barrier()
                                        >= pass.barrier();
                    });
        });
    }
}
