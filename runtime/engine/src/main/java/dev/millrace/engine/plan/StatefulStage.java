package dev.millrace.engine.plan;

import java.util.List;

/**
 * Reads a shuffle of its own. The operator's results are the pipeline's input.
 *
 * @param name {@code SINK.KIND-ORDINAL}, such as {@code totals.aggregate-1}: the identity of its state
 * @param upstream the names of the stages that write to the shuffle
 */
public record StatefulStage(
        String name, List<String> upstream, Aggregation operator, Pipeline pipeline, List<Output> outputs)
        implements Stage {}
