package dev.millrace.engine.plan;

import java.util.List;

/** Reads one topic, runs at most one stateful operator and then stateless ones, and writes to sinks and shuffles. */
public sealed interface Stage permits SourceStage, StatefulStage {
    /** Unique in the job, stable across edits elsewhere, and legal within a topic's name. */
    String name();

    Pipeline pipeline();

    List<Output> outputs();
}
