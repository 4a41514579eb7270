package dev.millrace.engine.plan;

import dev.millrace.engine.data.Field;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a source's records. It holds no state.
 *
 * @param name the source's name
 * @param columns all that the source declares, in order: the pipeline's input
 * @param decoded the columns that the pipeline or the watermark reads; the others stay NULL
 */
public record SourceStage(
        String name,
        List<Field> columns,
        Set<Integer> decoded,
        @Nullable EventTime eventTime,
        Pipeline pipeline,
        List<Output> outputs)
        implements Stage {}
