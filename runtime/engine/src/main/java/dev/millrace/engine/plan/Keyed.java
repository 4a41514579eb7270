package dev.millrace.engine.plan;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import java.util.List;

/**
 * The rows that upstream pipelines send to one input of an operator.
 *
 * @param keyCount the first fields are the key, which decides a row's partition
 * @param updating whether some rows are retractions
 */
public record Keyed(List<Field> fields, int keyCount, boolean updating, Time time) {

    public int width() {
        return fields.size();
    }

    public List<Field> keys() {
        return fields.subList(0, keyCount);
    }

    public DataType type(int field) {
        return fields.get(field).type();
    }

    String shape() {
        return fields.stream().map(Field::type).toList() + " keys " + keyCount + (updating ? " updating" : "")
                + time.shape();
    }
}
