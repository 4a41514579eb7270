package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.harness.Plans;
import dev.millrace.engine.harness.Rig;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameEntries;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a source keeps from a top-N's shuffle. {@link OperatorSimulationTest} checks the results under random input. */
class ContendersTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        n DESC;             5 3 4 2 4 9 1;        5
        n;                  5 3 4 2 4 9 1;        5
        n DESC NULLS LAST;  5 3 null 3;           3
        n DESC NULLS FIRST; null null 9 null;     3
        s;                  b c d a;              3
        s DESC;             sameprefix3 sameprefix2 sameprefix1 a; 3
        """)
    void rowsThatTwoEarlierOnesOfTheirKeyBeatAreNotSent(String order, String values, int sent) {
        JobPlan plan = plan(order, null);
        boolean text = order.startsWith("s");

        assertThat(entriesSent(
                        plan,
                        Stream.of(values.split(" "))
                                .map(value -> text ? "0|" + value : value + "|x")
                                .toList()))
                .isEqualTo(sent);
    }

    @Test
    void underATtlAllAreSentSinceTheBetterOnesMayExpire() {
        assertThat(entriesSent(plan("n", Duration.ofHours(1)), List.of("1|x", "2|x", "3|x")))
                .isEqualTo(3);
    }

    private static JobPlan plan(String order, Duration ttl) {
        String sql = "SELECT n, s, ROW_NUMBER() OVER (ORDER BY " + order + ") AS r FROM `in` QUALIFY r <= 2";
        return Jobs.plan(Jobs.job(
                ZoneOffset.UTC,
                List.of(Jobs.source(Plans.SOURCE, "n INT; s STRING")),
                List.of(),
                ttl,
                Jobs.sink("out", sql, "r")));
    }

    private int entriesSent(JobPlan plan, List<String> lines) {
        int count = 0;
        try (Rig rig = new Rig(plan, folder)) {
            for (byte[] frame : rig.frames(Rig.ROOMY, lines)) {
                for (var entries = new FrameEntries(Frame.parse(frame)); entries.hasNext(); entries.next()) {
                    count++;
                }
            }
        }
        return count;
    }
}
