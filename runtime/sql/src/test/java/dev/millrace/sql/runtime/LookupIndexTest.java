package dev.millrace.sql.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.plan.Surroundings;
import dev.millrace.engine.plan.TableRows;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class LookupIndexTest {

    @Test
    void aVersionWithAFailingRowIsRejectedOnceAndTheEarlierOneStays() {
        List<String> rejections = new ArrayList<>();
        AtomicReference<TableRows> table = new AtomicReference<>(consumer -> consumer.accept(new Row(0)));
        Expansion lookup = new LookupIndex("c", (outputs, surroundings) -> outputs.get(0), List.of(), List.of())
                .create(new Surroundings(InstantSource.system(), name -> table.get()));
        lookup.start(new Row(0));

        table.set(new TableRows() {
            @Override
            public void forEach(RowConsumer consumer) {
                throw new BadRowException("no number");
            }

            @Override
            public void reject(String reason) {
                rejections.add(reason);
            }
        });
        lookup.start(new Row(0));
        lookup.start(new Row(0));

        assertThat(lookup.next(new Row(0))).isTrue();
        assertThat(rejections).containsExactly("a row fails in a join: no number");
    }
}
