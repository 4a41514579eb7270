package dev.millrace.connectors.s3;

import dev.millrace.crd.job.CheckpointSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A client for one bucket, and the wording of its failures. Whoever opens it closes the client. */
record S3Connection(S3Client client, S3Failures failures) {

    /**
     * Makes no request yet.
     *
     * @param secretDir where the settings' Secret is mounted; without either, the SDK's default chain finds credentials
     */
    static S3Connection open(String bucket, CheckpointSettings.S3 settings, @Nullable Path secretDir, S3Use use) {
        AwsCredentialsProvider credentials;
        String keySource;
        if (settings.secretName() != null && secretDir != null) {
            credentials = new SecretCredentials(settings.secretName(), secretDir, use);
            // A missing Secret has a reason of its own, which a failed request would not carry.
            credentials.resolveCredentials();
            keySource = "Secret " + settings.secretName();
        } else {
            credentials = new DefaultCredentials(use);
            keySource = "the environment";
        }
        Region region = S3Clients.region(settings.region());
        return new S3Connection(
                S3Clients.create(settings, region, credentials),
                new S3Failures(bucket, region.id(), settings, keySource, use));
    }
}
