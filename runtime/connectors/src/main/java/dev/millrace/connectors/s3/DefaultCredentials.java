package dev.millrace.connectors.s3;

import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** The SDK's default chain, with a failure that says what to do. The S3 client closes it. */
final class DefaultCredentials implements AwsCredentialsProvider, SdkAutoCloseable {
    private final DefaultCredentialsProvider chain =
            DefaultCredentialsProvider.builder().build();
    private final S3Use use;

    DefaultCredentials(S3Use use) {
        this.use = use;
    }

    @Override
    public AwsCredentials resolveCredentials() {
        try {
            return chain.resolveCredentials();
        } catch (SdkException e) {
            throw new JobException(
                    Reason.StorageRefused,
                    "found no AWS credentials; set " + use.settings()
                            + ".secretName, give the pod's service account an IAM role,"
                            + " or, outside Kubernetes, set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
                    e);
        }
    }

    @Override
    public void close() {
        chain.close();
    }
}
