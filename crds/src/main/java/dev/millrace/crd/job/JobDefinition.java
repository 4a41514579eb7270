package dev.millrace.crd.job;

import java.time.ZoneId;
import java.util.List;

/** A valid {@code spec}, without {@code spec.pod}, which concerns the operator alone. */
public record JobDefinition(
        Trigger trigger,
        ZoneId timeZone,
        long restartNonce,
        KafkaSettings kafka,
        List<Source> sources,
        List<Sink> sinks,
        BatchBounds batch,
        Parallelism parallelism,
        CheckpointSettings checkpoint,
        StateBackend stateBackend) {

    public Source source(String name) {
        return sources.stream()
                .filter(source -> source.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public Sink sink(String name) {
        return sinks.stream()
                .filter(sink -> sink.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public JobDefinition withSinks(List<Sink> others) {
        return new JobDefinition(
                trigger, timeZone, restartNonce, kafka, sources, others, batch, parallelism, checkpoint, stateBackend);
    }
}
