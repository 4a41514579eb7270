package dev.millrace.operator.observe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crd.status.Ledger.Cause;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RejectionsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pods "a-1" is forbidden: exceeded quota: q, requested: pods=1, used: pods=1  | OverQuota
            pods "a-1" is forbidden: failed quota: q: must specify limits.cpu for: worker | OverQuota
            create Pod a-0 in StatefulSet a failed error: pvc state-a-0 is being deleted | VolumeUnavailable
            Pod "a-prepare-3" is invalid: spec.tolerations[0].operator: Invalid value    | PodMisconfigured
            """)
    void aRefusalGetsAReasonAndKeepsItsWords(String message, String reason) {
        Cause cause = Rejections.explain("a pod", message);

        assertThat(cause.reason()).isEqualTo(reason);
        assertThat(cause.message()).contains(message);
    }
}
