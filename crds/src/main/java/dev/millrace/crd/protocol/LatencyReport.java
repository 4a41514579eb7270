package dev.millrace.crd.protocol;

/**
 * What the sources' records of the last minute took.
 *
 * @param sourceQueuing from a record's Kafka timestamp until its source stage read it
 * @param processing from then until a stage that writes to a sink had processed it
 * @param e2e from the timestamp until that stage's results were readable
 */
public record LatencyReport(MillisHistogram sourceQueuing, MillisHistogram processing, MillisHistogram e2e) {
    public static final LatencyReport NONE =
            new LatencyReport(MillisHistogram.EMPTY, MillisHistogram.EMPTY, MillisHistogram.EMPTY);

    public LatencyReport plus(LatencyReport other) {
        return new LatencyReport(
                sourceQueuing.plus(other.sourceQueuing), processing.plus(other.processing), e2e.plus(other.e2e));
    }
}
