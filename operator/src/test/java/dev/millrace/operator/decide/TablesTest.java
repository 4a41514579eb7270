package dev.millrace.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.status.Condition;
import dev.millrace.crd.status.Phase;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TablesTest {
    @Test
    void aFailedRefreshDegradesARunningJobUntilOneSucceeds() {
        World world = World.running("{}");
        world.refreshFailure = "table customers: gone";
        world.settle();

        assertThat(world.status.phase()).isEqualTo(Phase.Running);
        assertThat(world.status.reason()).isEqualTo("TableRefreshFailed");
        assertThat(world.status.message()).isEqualTo("table customers: gone");
        assertThat(world.condition(Condition.READY).holds()).isTrue();
        assertThat(world.condition(Condition.DEGRADED).holds()).isTrue();

        world.refreshFailure = null;
        world.settle();

        assertThat(world.status.reason()).isNull();
        assertThat(world.condition(Condition.DEGRADED).holds()).isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"TableUnavailable", "TableInvalid"})
    void aJobWaitsForItsTableAndNeedsNoEdit(Reason reason) {
        World world = new World("{}");
        world.errandFinds = new Problem(reason, "table customers: wrong");

        assertThat(world.pass(Duration.ofSeconds(30)).status.phase()).isEqualTo(Phase.Pending);
        assertThat(world.status.reason()).isEqualTo(reason.name());

        world.errandFinds = null;

        assertThat(world.pass(Duration.ofMinutes(2)).status.phase()).isEqualTo(Phase.Running);
    }
}
