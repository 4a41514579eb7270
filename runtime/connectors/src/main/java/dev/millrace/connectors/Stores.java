package dev.millrace.connectors;

import dev.millrace.connectors.s3.S3Store;
import dev.millrace.crd.job.CheckpointSettings;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.engine.storage.FolderStore;
import dev.millrace.engine.storage.ObjectStore;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens the store that a job's checkpoint location names. */
public final class Stores {
    private Stores() {}

    /**
     * Makes no request yet, and loads the AWS SDK only for {@code s3://}.
     *
     * @param secretDir where the Secret {@code checkpoint.s3.secretName} is mounted; null outside Kubernetes
     * @throws JobException with {@code SecretNotFound} if that Secret, or one of its keys, is missing
     */
    public static ObjectStore open(CheckpointSettings settings, @Nullable Path secretDir) {
        return open(settings.location(), settings.s3(), secretDir);
    }

    public static ObjectStore open(URI location, CheckpointSettings.S3 s3, @Nullable Path secretDir) {
        return switch (String.valueOf(location.getScheme())) {
            case "file" -> new FolderStore(Path.of(location));
            case "s3" -> S3Store.open(location, s3, secretDir);
            default ->
                throw new JobException(
                        Reason.InvalidSpec, "spec.checkpoint.location: write s3://BUCKET/PREFIX or file:///FOLDER");
        };
    }
}
