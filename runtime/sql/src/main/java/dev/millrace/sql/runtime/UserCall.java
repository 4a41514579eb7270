package dev.millrace.sql.runtime;

import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.user.JavaValues;
import dev.millrace.sql.expr.ExternalFunction;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of a user's function in one task's generated code, which fills the arguments, and then reads the result. */
public final class UserCall {
    private final ExternalFunction function;
    private final ExternalFunction.Instance instance;
    private final List<DataType> types;
    private final DataType resultType;
    private final FieldCodec codec;
    private final Row arguments;
    private final Row result = new Row(1);
    private @Nullable BatchingPipeline batching;

    public UserCall(ExternalFunction function, List<DataType> types, DataType resultType) {
        this.function = function;
        this.types = types;
        this.resultType = resultType;
        instance = function.open();
        codec = FieldCodec.ofValues(
                types.stream().map(type -> new Field("", type)).toList(), 0);
        arguments = new Row(types.size());
    }

    public Row arguments() {
        return arguments;
    }

    /** Returns a row whose one field is the result. */
    public Row call() {
        Object value = batching == null ? instance.call(values()) : batching.result(this);
        if (value instanceof BadRowException failure) {
            throw failure;
        }
        try {
            JavaValues.write(value, resultType, result, 0);
        } catch (BadRowException e) {
            throw function.callee().badRow("returned " + e.getMessage());
        }
        return result;
    }

    void join(BatchingPipeline pipeline) {
        batching = pipeline;
    }

    int batchSize() {
        return function.batchSize();
    }

    ExternalFunction.Instance instance() {
        return instance;
    }

    /** The same for equal arguments. */
    ByteBuffer fingerprint() {
        return ByteBuffer.wrap(codec.toBytes(arguments));
    }

    @Nullable
    Object[] values() {
        @Nullable Object[] values = new Object[types.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = JavaValues.read(arguments, i, types.get(i));
        }
        return values;
    }
}
