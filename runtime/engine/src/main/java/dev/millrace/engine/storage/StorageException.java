package dev.millrace.engine.storage;

import org.jspecify.annotations.Nullable;

/** A failure of the store. Its message names the location and the cause, and holds no credential. */
public final class StorageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What the user has to mend. */
    public enum Kind {
        NO_SUCH_BUCKET,
        REFUSED,
        UNAVAILABLE
    }

    private final Kind kind;

    public StorageException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
