package dev.millrace.sql.runtime;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.ItemReader;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.Slice;
import java.util.Objects;

/** UNNEST of an array, without copying. Rows are spread over their fields, and as in Flink a NULL row is passed over. */
public final class Elements implements Expansion {
    private static final Slice NONE = new Slice();

    private final DataType type;
    private final boolean numbered;
    private final ItemReader elements = new ItemReader();
    private final ItemReader fields = new ItemReader();
    private long position;

    /** @param numbered whether a last field gets the element's position, from 1 */
    public Elements(DataType type, boolean numbered) {
        this.type = type;
        this.numbered = numbered;
    }

    @Override
    public void start(Row operands) {
        elements.start(operands.isNull(0) ? NONE : operands.getSlice(0));
        position = 0;
    }

    @Override
    public boolean next(Row element) {
        while (elements.next()) {
            position++;
            int width = fill(element);
            if (width > 0) {
                if (numbered) {
                    element.setLong(width, position);
                }
                return true;
            }
        }
        return false;
    }

    /** Returns how many fields it has set. */
    private int fill(Row element) {
        if (type.kind() != DataType.Kind.ROW) {
            elements.read(type, element, 0);
            return 1;
        }
        fields.start(Objects.requireNonNullElse(elements.content(), NONE));
        int width = 0;
        for (; fields.next(); width++) {
            fields.read(type.part(width), element, width);
        }
        return width;
    }
}
