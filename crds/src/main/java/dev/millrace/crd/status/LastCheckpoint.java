package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The newest checkpoint of any task. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record LastCheckpoint(
        @JsonPropertyDescription("When it was taken. For a job without state, when offsets were last committed.")
        String time) {}
