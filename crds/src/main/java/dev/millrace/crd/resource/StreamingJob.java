package dev.millrace.crd.resource;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.crd.spec.StreamingJobSpec;
import dev.millrace.crd.status.JobStatus;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/**
 * The resource. Its spec stays JSON until it is validated, because one resource that cannot be parsed stops a whole
 * informer. {@link StreamingJobSpec} gives the spec's schema.
 */
@Group(StreamingJob.GROUP)
@Version(StreamingJob.VERSION)
public final class StreamingJob extends CustomResource<JsonNode, JobStatus> implements Namespaced {
    public static final String GROUP = "millrace.dev";
    public static final String VERSION = "v1alpha1";

    private static final long serialVersionUID = 1L;
}
