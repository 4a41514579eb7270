package dev.millrace.crd.job;

/** Where a table's or a jar's file is. {@code toString} words it for a message, and holds no secret. */
public sealed interface Location {
    /** An object in S3. */
    record S3(String bucket, String key, CheckpointSettings.S3 settings) implements Location {
        @Override
        public String toString() {
            return "s3://" + bucket + "/" + key;
        }
    }

    /** @param path absolute, or relative to the job's file */
    record File(String path) implements Location {
        @Override
        public String toString() {
            return path;
        }
    }

    /** A key of a ConfigMap in the job's namespace. */
    record ConfigMapKey(String name, String key) implements Location {
        @Override
        public String toString() {
            return "key " + key + " of ConfigMap " + name;
        }
    }
}
