package dev.millrace.worker.record;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class InternalNamesTest {
    private static final String UID = "0b7c6f0e-5d1c-4c0a-9d53-1f3a2b4c5d6e";

    @Test
    void namesBeginForAclsAndEndInTheJobsIdentity() {
        var names = new InternalNames("millrace", new JobId("shop", "revenue", UID), UID, 1);

        assertThat(names.stage("totals.aggregate-1"))
                .isEqualTo("millrace.shop.revenue.totals.aggregate-1." + UID + ".1");
        assertThat(names.transactionalId("orders", "w0-1"))
                .isEqualTo("millrace.shop.revenue.orders.w0-1." + UID + ".1");
    }

    @Test
    void longNamesFitKafkasLimitAndStayApart() {
        var names = new InternalNames("millrace", new JobId("shop", "r".repeat(253), UID), UID, 1);

        assertThat(names.stage("a")).hasSize(249).isNotEqualTo(names.stage("b")).matches(InternalNames.ownedBy(UID));
    }

    @Test
    void aJobOwnsNoNameOfAnother() {
        assertThat(InternalNames.ownedBy(UID))
                .rejects(
                        "millrace.shop.revenue.orders.another-uid.1", "millrace.shop." + UID + ".1.another-uid.1", UID);
    }
}
