package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The operator's memory of a job's savepoints. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Saving(
        @JsonPropertyDescription("The latest savepoint.nonce that has been served, or that of the first start.")
        long served,

        @JsonPropertyDescription("From when savepoint.every is counted.") @Nullable
        String since,

        @JsonPropertyDescription("The newest savepoint's folder.") @Nullable
        String location,

        @JsonPropertyDescription("When it was taken.") @Nullable
        String time) {

    public static final Saving NONE = new Saving(0, null, null, null);

    public Saving serving(long nonce) {
        return new Saving(nonce, since, location, time);
    }

    public Saving countedFrom(@Nullable String start) {
        return new Saving(served, start, location, time);
    }

    public @Nullable LastSavepoint last() {
        return location == null || time == null ? null : new LastSavepoint(location, time, served);
    }
}
