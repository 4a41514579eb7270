package dev.millrace.crd.spec;

import dev.millrace.crd.job.CheckpointSettings;
import dev.millrace.crd.job.Location;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads where a table or a jar is. No message repeats a URL, which may hold credentials. */
final class LocationRules {
    private static final String FORMS = "s3://BUCKET/KEY or a file's path";
    private static final Pattern URL = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*)://([^/]*)/?(.*)");
    private static final int MAX_KEY_BYTES = 1024;

    private LocationRules() {}

    /**
     * @param owner a block with the fields {@code location} and {@code s3}
     * @param home {@code checkpoint.s3}
     */
    static Location location(Setting owner, CheckpointSettings.S3 home) {
        Setting location = owner.get("location").required(FORMS);
        Setting s3 = owner.get("s3").block(CheckpointSpec.S3.class);
        String text = location.text();
        if (text.chars().anyMatch(Character::isISOControl)) {
            location.refuse("has a control character; write " + FORMS);
        }
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            s3.refuseIfPresent("applies only to an s3:// location; remove it");
            return new Location.File(text);
        }
        String bucket = url.group(2);
        String key = url.group(3);
        if (url.group(1).equals("file") && bucket.isEmpty()) {
            s3.refuseIfPresent("applies only to an s3:// location; remove it");
            return new Location.File("/" + key);
        }
        if (!url.group(1).equals("s3")) {
            location.refuse("must be " + FORMS);
        } else if (bucket.contains("@")) {
            location.refuse("must not hold credentials; put them in the Secret that s3.secretName names");
        } else if (!CheckpointRules.BUCKET.matcher(bucket).matches()) {
            location.refuse(
                    "must begin with a bucket's name, of 3 to 63 lower-case letters, digits, . and -; a store's address goes in s3.endpoint");
        } else if (key.isEmpty() || key.endsWith("/") || key.getBytes(StandardCharsets.UTF_8).length > MAX_KEY_BYTES) {
            location.refuse("must name one object, by a key of up to " + MAX_KEY_BYTES + " bytes: s3://BUCKET/KEY");
        }
        return new Location.S3(bucket, key, s3.present() ? CheckpointRules.s3(s3) : home);
    }

    static Location configMap(Setting owner) {
        owner.get("s3").refuseIfPresent("applies only to an s3:// location; remove it");
        Setting map = owner.get("configMap").block(TableSpec.ConfigMapKey.class);
        return new Location.ConfigMapKey(
                map.get("name")
                        .required("a ConfigMap's name")
                        .matching(Syntax.OBJECT_NAME, "a ConfigMap's name, of lower-case letters, digits, - and ."),
                map.get("key")
                        .required("the key whose value is the file")
                        .matching(
                                "(?!\\.\\.|\\.$)[-._a-zA-Z0-9]{1,253}",
                                "a ConfigMap's key, of letters, digits, -, _ and ."));
    }
}
