package dev.millrace.engine.task;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.operator.Draft;
import dev.millrace.engine.operator.Outlet;
import org.junit.jupiter.api.Test;

class AllOrNothingTest {
    @Test
    void aRowThatFailsOnlyWhileItIsWrittenDoesNotPassForOneThatLeftNoTrace() {
        var outputs = new AllOrNothing(false);
        RowConsumer pipeline = outputs.before(new Outlet() {
            @Override
            public int draft(Row row, Draft into) {
                return 9 << 20;
            }

            @Override
            public void write(Draft draft) {
                throw new AssertionError("the row is too large to hold");
            }

            @Override
            public void accept(Row row) {
                throw new BadRowException("a function has changed its answer");
            }
        });

        assertThatIllegalStateException()
                .isThrownBy(() -> outputs.run(pipeline, new Row(1)))
                .withMessageContaining("changed its answer");
    }
}
