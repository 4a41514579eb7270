package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.plan.Aggregation;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What an aggregation's calls need of a row. */
public final class Arguments {
    private Arguments() {}

    /** Writes each argument once, and of one that is only counted, only whether it is NULL. */
    public static FieldCodec codec(Aggregation aggregation) {
        Map<Integer, FieldCodec.Part> parts = new TreeMap<>();
        for (Aggregate call : aggregation.calls()) {
            Integer field = call.argument();
            if (field == null) {
                continue;
            }
            DataType type = aggregation.input().type(field);
            if (call.function() == Aggregate.Function.COUNT && !call.distinct()) {
                parts.putIfAbsent(field, new FieldCodec.Part(field, FieldCodec.Form.PRESENCE, 0));
            } else {
                parts.put(field, new FieldCodec.Part(field, FieldCodec.Form.ofValue(type), type.scale()));
            }
        }
        return new FieldCodec(List.copyOf(parts.values()));
    }
}
