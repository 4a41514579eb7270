package dev.millrace.operator.model;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.spec.Faults;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Binds {@code spec.pod} strictly, naming the first field that is unknown or of the wrong type. */
final class PodBinding {
    private static final JsonMapper STRICT = JsonMapper.builder()
            .annotationIntrospector(new WithoutCatchAll())
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .withConfigOverride(
                    List.class, list -> list.setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL)))
            .withConfigOverride(
                    Map.class, map -> map.setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL)))
            .build();

    /** fabric8's classes collect unknown fields, and would pass them on to the API server. */
    private static final class WithoutCatchAll extends JacksonAnnotationIntrospector {
        private static final long serialVersionUID = 1L;

        @Override
        public Boolean hasAnySetter(Annotated member) {
            return false;
        }
    }

    private PodBinding() {}

    static PodSettings bind(JsonNode pod) {
        try {
            return STRICT.treeToValue(pod.isObject() ? pod : STRICT.createObjectNode(), PodSettings.class);
        } catch (JsonMappingException e) {
            throw new JobException(Reason.InvalidSpec, path(e) + ": " + advice(e));
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String path(JsonMappingException fault) {
        return fault.getPath().stream()
                .map(step -> step.getFieldName() == null
                        ? "[" + step.getIndex() + "]"
                        : "." + Faults.printable(step.getFieldName()))
                .collect(Collectors.joining("", "spec.pod", ""));
    }

    /** Jackson's own message would quote the value, which may be a secret. */
    private static String advice(JsonMappingException fault) {
        if (fault instanceof UnrecognizedPropertyException unknown) {
            return "unknown field; the fields here are "
                    + unknown.getKnownPropertyIds().stream()
                            .map(Object::toString)
                            .sorted()
                            .collect(Collectors.joining(", "));
        }
        Class<?> wanted = fault instanceof MismatchedInputException mismatch ? mismatch.getTargetType() : null;
        if (wanted == null) {
            return "has a value of the wrong type; write it as in a Pod";
        }
        if (wanted == String.class) {
            return "must be text";
        }
        if (wanted == Boolean.class) {
            return "must be true or false";
        }
        if (Number.class.isAssignableFrom(wanted)) {
            return "must be a whole number";
        }
        return Collection.class.isAssignableFrom(wanted) ? "must be a list" : "must be written as in a Pod";
    }
}
