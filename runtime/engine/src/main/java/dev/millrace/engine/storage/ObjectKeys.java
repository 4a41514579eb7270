package dev.millrace.engine.storage;

/** The keys that every {@link ObjectStore} accepts: those that cannot leave its location. */
public final class ObjectKeys {
    private ObjectKeys() {}

    /** Returns the key, or throws IllegalArgumentException. */
    public static String checkKey(String key) {
        for (String part : key.split("/", -1)) {
            if (part.isEmpty() || part.equals(".") || part.equals("..") || part.contains("\\")) {
                throw new IllegalArgumentException("Not a relative key with '/' between its parts: " + key);
            }
        }
        return key;
    }

    /** Returns the prefix, which is empty or ends in {@code /}, or throws IllegalArgumentException. */
    public static String checkPrefix(String prefix) {
        if (prefix.isEmpty()) {
            return prefix;
        }
        if (!prefix.endsWith("/")) {
            throw new IllegalArgumentException("A prefix must end in '/': " + prefix);
        }
        return checkKey(prefix.substring(0, prefix.length() - 1)) + "/";
    }
}
