package dev.millrace.connectors.s3;

import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;

/** Keys from a mounted Secret. They are read for each request, so a rotation applies as soon as the kubelet shows it. */
final class SecretCredentials implements AwsCredentialsProvider {
    private final String secretName;
    private final Path folder;
    private final S3Use use;

    SecretCredentials(String secretName, Path folder, S3Use use) {
        this.use = use;
        this.secretName = secretName;
        this.folder = folder;
    }

    /** @throws JobException with {@code SecretNotFound} */
    @Override
    public AwsCredentials resolveCredentials() {
        String id = required("AWS_ACCESS_KEY_ID");
        String secret = required("AWS_SECRET_ACCESS_KEY");
        String token = read("AWS_SESSION_TOKEN");
        return token.isEmpty()
                ? AwsBasicCredentials.create(id, secret)
                : AwsSessionCredentials.create(id, secret, token);
    }

    private String required(String key) {
        String value = read(key);
        if (value.isEmpty()) {
            throw new JobException(
                    Reason.SecretNotFound,
                    "Secret " + secretName + " (" + use.settings() + ".secretName) does not exist or has no key " + key
                            + "; create it in the job's namespace, with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
        }
        return value;
    }

    /** Empty if the key is missing. A Secret made from a file often ends in a line break. */
    private String read(String key) {
        try {
            return Files.readString(folder.resolve(key)).strip();
        } catch (NoSuchFileException e) {
            return "";
        } catch (IOException e) {
            throw new JobException(
                    Reason.SecretNotFound,
                    "Cannot read key " + key + " of Secret " + secretName + " (" + e
                            + "); it must be text that the job's user may read",
                    e);
        }
    }
}
