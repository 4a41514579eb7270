package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The newest savepoint that an errand has written, or found to be current. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record LastSavepoint(
        @JsonPropertyDescription("Its folder, as restoreFrom takes it.")
        String location,

        @JsonPropertyDescription("When it was taken.") String time,

        @JsonPropertyDescription("The latest savepoint.nonce that has been served.")
        long nonce) {}
