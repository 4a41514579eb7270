package dev.millrace.crd.spec;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of {@code spec.sinks}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SinkSpec(
        @JsonPropertyDescription("Names the query's stages and state: up to 63 letters, digits, _ and -.")
        @Required
        @Pattern(Syntax.NAME)
        @Nullable
        String name,

        @JsonPropertyDescription("The topic to write. The job waits until it exists.")
        @Required
        @Pattern(Syntax.TOPIC)
        @Nullable
        String topic,

        @JsonPropertyDescription(
                "json, an object of all columns, or text, the one column that is not in the key. Default: json.")
        @Pattern("^(json|text)$")
        @Nullable
        String format,

        @JsonPropertyDescription(
                "The columns of the record's key. An updating query needs one, and writes upserts and tombstones. Default: no key.")
        @Size(min = 0, max = Limits.COLUMNS)
        @Nullable
        List<String> key,

        @JsonPropertyDescription(
                "json, an object of the key's columns in order, or text, the key's one column. Default: json.")
        @Pattern("^(json|text)$")
        @Nullable
        String keyFormat,

        @JsonPropertyDescription("One SELECT statement, in Flink SQL's dialect.") @Required @Nullable
        String sql) {}
