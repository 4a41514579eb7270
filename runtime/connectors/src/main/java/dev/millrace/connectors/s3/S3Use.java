package dev.millrace.connectors.s3;

/**
 * What a bucket is used for, in the words that messages need.
 *
 * @param settings the path of the {@code s3} block
 * @param location the field that names the bucket
 * @param rights what the keys must be allowed
 */
record S3Use(String settings, String location, String rights) {
    static final S3Use CHECKPOINTS = new S3Use(
            "spec.checkpoint.s3",
            "spec.checkpoint.location",
            "s3:ListBucket on the bucket and s3:GetObject, s3:PutObject and s3:DeleteObject under the location");

    /** The block is the file's own, or else the checkpoint's. */
    static final S3Use FILES = new S3Use("s3", "the location", "s3:GetObject on the object, which must exist");
}
