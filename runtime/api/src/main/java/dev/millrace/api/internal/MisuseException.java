package dev.millrace.api.internal;

/** A wrong use of the API. Unlike that of other exceptions, its message is known to quote no data, and so is shown. */
public final class MisuseException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public MisuseException(String message) {
        super(message);
    }
}
