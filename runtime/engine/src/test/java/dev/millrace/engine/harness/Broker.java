package dev.millrace.engine.harness;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All that tasks have committed. */
final class Broker {
    final List<Recorder.Result> sink = new ArrayList<>();
    private final Map<String, List<byte[]>> shuffles = new HashMap<>();

    List<byte[]> log(String stage, int partition) {
        return shuffles.computeIfAbsent(stage + "-" + partition, name -> new ArrayList<>());
    }

    /** Takes the output, and returns the sink's part of it. */
    List<Recorder.Result> commit(Recorder output) {
        output.takeFrames()
                .forEach(frame -> log(frame.stage(), frame.partition()).add(frame.bytes()));
        List<Recorder.Result> results = output.takeResults();
        sink.addAll(results);
        return results;
    }
}
