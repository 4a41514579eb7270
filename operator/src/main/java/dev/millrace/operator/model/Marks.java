package dev.millrace.operator.model;

import io.fabric8.kubernetes.api.model.ObjectMeta;

/** The labels and annotations that the operator puts on a job's objects. */
public final class Marks {
    public static final String PREFIX = "millrace.dev/";

    public static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    public static final String MILLRACE = "millrace";
    public static final String COMPONENT = "app.kubernetes.io/component";
    public static final String WORKER = "worker";
    public static final String ERRAND = "errand";
    public static final String JOB = PREFIX + "job";
    public static final String JOB_UID = PREFIX + "job-uid";
    public static final String REVISION = PREFIX + "revision";

    /** An annotation with the job's whole name, which a label may be too short for. */
    public static final String JOB_NAME = PREFIX + "job-name";

    /** An annotation that reaches the worker as a file. */
    public static final String ORDERS = PREFIX + "orders";

    private Marks() {}

    /** @return empty if the object has no such label */
    public static String label(ObjectMeta metadata, String key) {
        return metadata.getLabels().getOrDefault(key, "");
    }

    /** @return empty if the object has no such annotation */
    public static String annotation(ObjectMeta metadata, String key) {
        return metadata.getAnnotations().getOrDefault(key, "");
    }
}
