package dev.millrace.system.rig;

import java.util.Optional;

/**
 * Where the tests run, from the variables that README.md lists.
 *
 * @param tag empty for the chart's own version
 * @param wholeCluster whether a test may let the operator watch all namespaces, and so take over others' jobs
 */
public record Settings(
        String registry,
        String tag,
        String pullPolicy,
        String kafka,
        Optional<String> s3Endpoint,
        String s3Region,
        String s3Bucket,
        String s3AccessKey,
        String s3SecretKey,
        boolean wholeCluster) {

    static Settings fromEnvironment() {
        return new Settings(
                required("MILLRACE_TEST_REGISTRY"),
                optional("MILLRACE_TEST_TAG").orElse(""),
                optional("MILLRACE_TEST_PULL_POLICY").orElse("Always"),
                required("MILLRACE_TEST_KAFKA"),
                optional("MILLRACE_TEST_S3_ENDPOINT"),
                optional("MILLRACE_TEST_S3_REGION").orElse("us-east-1"),
                required("MILLRACE_TEST_S3_BUCKET"),
                required("AWS_ACCESS_KEY_ID"),
                required("AWS_SECRET_ACCESS_KEY"),
                optional("MILLRACE_TEST_WHOLE_CLUSTER")
                        .map(Boolean::parseBoolean)
                        .orElse(false));
    }

    @Override
    public String toString() {
        return "Settings[" + registry + ", " + kafka + ", " + s3Bucket + "]";
    }

    private static Optional<String> optional(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }

    private static String required(String name) {
        return optional(name)
                .orElseThrow(
                        () -> new IllegalStateException(name + " is not set; start the tests with system-tests/run"));
    }
}
